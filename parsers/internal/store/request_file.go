package store

import "github.com/aftwake/aftwake/timeline"

// RequestFile takes the requests of one file, from one goroutine. They reach the store when it is closed.
type RequestFile struct {
	store        *Requests
	name         string
	slab         Slab[Mention]
	named        []*Mention
	mentions     Extent // of named, once it is closed
	mentionCount int
	blocks       []requestBlock
	open         requestBlock
	text         encoder // of the open block
	bodies       bodies
}

type requestBlock struct {
	block
	authors uint8 // a bit for each
}

// Mention is an object that requests in one file name.
type Mention struct {
	LacksRoutine bool // routine writes to it were left out

	ref     timeline.Ref
	written bool
	blocks  []int32 // that hold its requests
}

// Mention notes that the file names an object.
func (f *RequestFile) Mention(object timeline.Ref) *Mention {
	mention := f.slab.New(Mention{ref: object})
	f.named = append(f.named, mention)
	return mention
}

// IsShown reports whether a request for the object has been added.
func (m *Mention) IsShown() bool { return len(m.blocks) > 0 }

// Add keeps a request for the object mentioned, which is nil for a request that names none.
func (f *RequestFile) Add(mention *Mention, r *timeline.Request, sent, answer []byte) {
	if mention != nil {
		mention.written = mention.written || r.Verb != "get"
		mention.ref.UID = agreed(mention.ref.UID, r.Object.UID)
		if open := int32(len(f.blocks)); !mention.IsShown() || mention.blocks[len(mention.blocks)-1] != open {
			mention.blocks = append(mention.blocks, open)
		}
	}
	f.open.cover(r.Time)
	f.open.authors |= 1 << r.Author

	f.text.number(int64(r.Line))
	f.text.number(int64(r.Author))
	f.text.time(r.Time)
	f.text.time(r.Ended)
	f.text.texts(r.Object.Kind, r.Object.Group, r.Object.Namespace, r.Object.Name, r.Object.UID)
	f.text.texts(r.ID, r.Verb, r.Subresource, r.Actor, r.Client, r.Agent)
	f.bodies.add(f.store.spool, &f.text, sent, answer)
	if len(f.text) >= blockSize {
		f.flush()
	}
}

func (f *RequestFile) flush() {
	if len(f.text) > 0 {
		f.open.at = f.store.spool.PutPacked(f.text)
		f.blocks, f.open, f.text = append(f.blocks, f.open), requestBlock{}, f.text[:0]
	}
}

// Close ends the file.
func (f *RequestFile) Close() {
	f.flush()
	f.bodies.close(f.store.spool)
	f.mentions, f.mentionCount = f.store.spool.Put(encodeMentions(f.named)), len(f.named)
	f.store.join(f)
	f.slab, f.named, f.text = Slab[Mention]{}, nil, nil
}

// read returns the requests of a block that keep selects.
func (f *RequestFile) read(b requestBlock, keep func(*timeline.Request) bool) (requests []*timeline.Request, err error) {
	spool := f.store.spool
	data, err := spool.GetPacked(nil, b.at)
	for text := decoder(data); len(text) > 0; {
		r := &timeline.Request{Place: timeline.Place{File: f.name, Line: int(text.number())}}
		r.Author = timeline.Author(text.number())
		r.Time, r.Ended = text.time(), text.time()
		text.texts(&r.Object.Kind, &r.Object.Group, &r.Object.Namespace, &r.Object.Name, &r.Object.UID)
		text.texts(&r.ID, &r.Verb, &r.Subresource, &r.Actor, &r.Client, &r.Agent)
		r.Bodies = f.bodies.reader(spool, &text)
		if keep(r) {
			requests = append(requests, r)
		}
	}
	return requests, err
}
