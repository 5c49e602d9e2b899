package bundle

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// Text is a file's content, decompressed and in UTF-8. It is valid until the visit ends.
type Text struct {
	// CoreIsIdle tells whether the walk has fewer files left than workers.
	CoreIsIdle func() bool
	// AfterHole tells that NUL bytes stood before the text.
	AfterHole bool

	content *bufio.Reader
	digest  *xxh3.Hasher
	err     error

	size, inHoles int // bytes read
}

var digests = sync.Pool{New: func() any { return xxh3.New() }}

func (w *walk) openText(file File, stored io.Reader) {
	if file.Reason = Unrelated(file); file.Reason != "" {
		w.visit(file, nil)
		return
	}
	content, release := peek(transform.NewReader(stored, unicode.BOMOverride(transform.Nop)))
	defer release()
	afterHole := skipHole(content)
	if endsLinesInReturns(content) {
		mended, release := peek(transform.NewReader(content, returnsToNewlines))
		defer release()
		content = mended
	}
	digest, _ := digests.Get().(*xxh3.Hasher)
	defer digests.Put(digest)
	digest.Reset()
	w.visit(file, &Text{CoreIsIdle: w.hasIdleWorker, AfterHole: afterHole, content: content, digest: digest})
}

// Head returns the start of the text. It is valid until the first Read.
func (t *Text) Head() []byte {
	head, err := t.content.Peek(intake.HeadSize)
	t.err = err
	return head
}

func (t *Text) Read(p []byte) (n int, err error) {
	const enough = 32 << 10 // the decoder gives 4 KiB at a time, which costs more to hash and search
	for n < min(len(p), enough) && err == nil {
		var more int
		more, err = t.content.Read(p[n:])
		n += more
	}
	_, _ = t.digest.Write(p[:n]) // it never fails
	t.size += n
	if bytes.IndexByte(p[:n], 0) >= 0 {
		t.inHoles += len(hole) * bytes.Count(p[:n], hole)
	}
	if err != nil {
		t.err = err
	}
	return n, err
}

// hole is a run of NUL bytes that no encoding of text has.
var hole = make([]byte, 8)

// Holes returns about how many of the bytes that were read are runs of NUL, and how many were read in all.
// Those before the text do not count.
func (t *Text) Holes() (inHoles, size int) { return t.inHoles, t.size }

// Err returns the damage that was met so far, whatever a parser made of it.
func (t *Text) Err() error {
	if errors.Is(t.err, io.EOF) {
		return nil
	}
	return t.err
}

// Sum reads to the end, and returns a hash of the whole text.
func (t *Text) Sum() uint64 {
	_, _ = io.Copy(io.Discard, t) // Err has it
	return t.digest.Sum64()
}
