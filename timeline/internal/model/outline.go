package model

// LogsOutline returns as little of the timeline as a search of all logs needs: the streams, the problems, the
// time covered, and the name and node of each object that has a log.
func (t *Timeline) LogsOutline() *Timeline {
	outline := &Timeline{Streams: t.Streams, Problems: t.Problems, Start: t.Start, End: t.End, YearUnknown: t.YearUnknown, AgesOnly: t.AgesOnly}
	for _, object := range t.Objects {
		if len(object.Logs) == 0 {
			continue
		}
		writer := &Object{Ref: object.Ref, Logs: object.Logs}
		if link := object.Link(RunsOn); link != nil {
			AddLink(writer, RunsOn, &Object{Ref: link.To.Ref}, link.Inferred)
		}
		outline.Objects = append(outline.Objects, writer)
	}
	return outline
}
