package audit

// unfocusedBits keeps the table small enough for the processor's cache, since it is asked about every line.
const unfocusedBits = 12

func (a *analysis) inFocus() bool {
	if a.collector.focus == nil || len(a.Name) == 0 {
		return false
	}
	if a.unfocused == nil {
		a.unfocused = new([1 << unfocusedBits]key)
	}
	object := a.keys.object.and(a.UID)
	known := &a.unfocused[object>>(64-unfocusedBits)]
	if *known != object && !a.collector.focus(a.targetIn(func(text []byte) string { return string(text) })) {
		*known = object
	}
	return *known != object
}

// show passes the request at hand to the collector's observer, if it is one that it wants.
func (a *analysis) show(focused bool) {
	isNamedLater := len(a.Name) == 0 && a.does("create") && a.notable()
	if !focused && !isNamedLater || !a.tookEffect() || !a.writes() && !a.does("get") {
		return
	}
	if object := a.written(); focused || object.Name != "" && a.collector.focus(object) {
		a.collector.Observe(a.sheet.File, object, a.Record)
	}
}
