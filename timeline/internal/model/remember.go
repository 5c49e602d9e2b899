package model

import "sync"

// Remember returns what work gives, and runs it once for each key and timeline. All callers share the result, so none may
// change it. As with a context's values, a key's own type keeps it apart from other packages' keys.
func Remember[Key comparable, Result any](t *Timeline, key Key, work func() Result) Result {
	known, isKnown := t.remembered.Load(key)
	if !isKnown {
		known, _ = t.remembered.LoadOrStore(key, sync.OnceValue(work))
	}
	once, _ := known.(func() Result)
	return once()
}
