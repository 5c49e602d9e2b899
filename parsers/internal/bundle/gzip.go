package bundle

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

const gzipMagic = "\x1f\x8b\x08"

var errTrailingData = errors.New("what follows the end of the gzip stream is not gzip, and was not read")

// gzipMembers reads a file's members in turn. Tapes and block devices pad them with NUL bytes, which the
// library takes for a bad header.
type gzipMembers struct {
	*gzip.Reader
	source *bufio.Reader
}

func openGzip(stored io.Reader, _ Limits) (io.ReadCloser, error) {
	g := gzipMembers{new(gzip.Reader), bufio.NewReader(stored)}
	return g, g.Reset(g.source)
}

func (g gzipMembers) Read(p []byte) (int, error) {
	g.Multistream(false)
	n, err := g.Reader.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	if next, _ := g.source.Peek(1); bytes.Equal(next, []byte{0}) { // the search would refill the buffer for each small member
		skipHole(g.source)
	}
	next, err := g.source.Peek(len(gzipMagic))
	switch {
	case len(next) == 0:
		return n, err
	case !bytes.HasPrefix([]byte(gzipMagic), next):
		return n, errTrailingData
	}
	return n, g.Reset(g.source)
}
