package scrub

// withinStrings returns the parts of the stretches that lie in the strings of a JSON text, widened to whole
// escapes. However a credential was misjudged, masking those leaves the JSON valid.
func withinStrings(text string, found []stretch) (confined []stretch) {
	opened := make([]int32, len(text)+1) // how many more stretches hold each byte than the one before
	for _, secret := range found {
		opened[secret.start]++
		opened[secret.end]--
	}
	inString, holding := false, int32(0)
	for start := 0; start < len(text); {
		end, secret := start+characterLength(text[start:]), false
		for _, change := range opened[start:end] {
			holding += change
			secret = secret || holding > 0
		}
		switch last := len(confined) - 1; {
		case text[start] == '"':
			inString = !inString
		case !inString || !secret:
		case last >= 0 && confined[last].end == start:
			confined[last].end = end
		default:
			confined = append(confined, stretch{start, end})
		}
		start = end
	}
	return confined
}

// characterLength is that of the escape or byte that valid JSON goes on with.
func characterLength(text string) int {
	switch {
	case text[0] != '\\':
		return 1
	case text[1] == 'u':
		return len(`\u0000`)
	}
	return len(`\n`)
}
