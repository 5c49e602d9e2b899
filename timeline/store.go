package timeline

import (
	"context"

	"github.com/aftwake/aftwake/timeline/internal/changes"
	"github.com/aftwake/aftwake/timeline/internal/details"
	"github.com/aftwake/aftwake/timeline/internal/model"
)

// What parsers keep beside the entries.
type (
	// Store reaches what a bundle holds beyond its entries.
	Store = model.Store
	// Key is what objects that followed one another under one name share.
	Key = model.Key
	// Requests are the requests for the objects of one name.
	Requests = model.Requests
	// StreamLine is a line with its log.
	StreamLine = model.StreamLine
)

// Writes.
type (
	// Request is a request that succeeded.
	Request = model.Request
	// Author is the kind of client that made a request.
	Author = model.Author
	// Write is a request with what it changed.
	Write = model.Write
	// Change is one field that differs.
	Change = changes.Change
	// FieldValue is what a field held before or after a change.
	FieldValue = changes.Value
	// WordedChange is a change as people read it.
	WordedChange = changes.Worded
	// Doubt says why the changes of a write are not known for sure.
	Doubt = changes.Doubt
)

// What the store adds to stories.
type (
	// Subjects are the objects to annotate.
	Subjects = details.Subjects
	// Annotations are the routine requests and the changes of some objects.
	Annotations = details.Annotations
	// Annotation is the write that an entry stands for.
	Annotation = details.Annotation
	// State is an object as it was last seen before some time.
	State = details.State
)

// The authors.
const (
	ByPerson     = model.ByPerson
	ByController = model.ByController
	ByKubelet    = model.ByKubelet
)

// The doubts.
const (
	NotLogged     = changes.NotLogged
	NoBase        = changes.NoBase
	AfterGap      = changes.AfterGap
	AfterCreation = changes.AfterCreation
	GuessedPatch  = changes.GuessedPatch
)

// KeyOf leaves out a ref's UID and group.
func KeyOf(ref Ref) Key { return model.KeyOf(ref) }

// AuthorOf judges a client by the user that it logged in as, and by its User-Agent header.
func AuthorOf(user, agent string) Author { return model.AuthorOf(user, agent) }

// Diff returns how two objects of a kind differ under a path, such as "spec.template", or with "" in all.
func Diff(kind, path string, before, after *Value) []Change {
	return model.Diff(kind, path, before, after)
}

// WordChanges puts changes in words, with each value as show gives it.
func WordChanges(list []Change, show func(FieldValue) string) []WordedChange {
	return changes.Word(list, show)
}

// Annotate finds the objects' routine requests, and what each write changed. With an error, it returns all that
// it could read.
func Annotate(ctx context.Context, t *Timeline, subjects Subjects) (Annotations, error) {
	return details.Annotate(ctx, t, subjects)
}
