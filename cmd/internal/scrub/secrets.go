package scrub

func mask(text string) string { return text }
