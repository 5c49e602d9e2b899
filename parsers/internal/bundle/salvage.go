package bundle

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
)

const zipMemberMark = "PK\x03\x04"

// zipHeader stands before each member of a zip archive, after the mark.
type zipHeader struct {
	_, Flags, Method, _, _ uint16
	_, Stored, Size        uint32
	NameLength, ExtraSize  uint16
}

const zipEncrypted = 1

var errNoIndex = errors.New("zip archive has no index, so it was probably cut short; what follows the cut is lost")

// salvageZip reads an archive that has lost its end by the headers of its members, which archive/zip cannot do.
func (w *walk) salvageZip(l layer) error {
	a := &archive{walk: w, layer: l, names: map[string]int{}}
	content := bufio.NewReader(io.NewSectionReader(l.random, 0, l.random.Size()))
	for w.ctx.Err() == nil && skipPast(content, zipMemberMark) {
		var header zipHeader
		if binary.Read(content, binary.LittleEndian, &header) != nil {
			break
		}
		name := make([]byte, int(header.NameLength)+int(header.ExtraSize))
		if _, err := io.ReadFull(content, name); err != nil {
			break
		}
		if name := zipName(string(name[:header.NameLength])); !strings.HasSuffix(name, "/") {
			a.salvageMember(a.member(name, int64(header.Size)), header, content)
		}
	}
	return errNoIndex
}

func (a *archive) salvageMember(member layer, header zipHeader, content *bufio.Reader) {
	const sizeFollows = 8
	switch {
	case header.Flags&zipEncrypted == 0 && header.Method == zip.Deflate:
		member.content = &inflater{walk: a.walk, decoder: flate.NewReader(content), what: "zip member"}
	case header.Flags&(zipEncrypted|sizeFollows) == 0 && header.Method == zip.Store:
		member.content = io.LimitReader(content, int64(header.Stored))
	default:
		a.walk.fail(member.File, errors.New("zip member cannot be read without the archive's index"))
		return
	}
	if a.walk.wants(member.Name) {
		a.walk.open(member)
	}
	_, _ = io.Copy(io.Discard, member.content) // the next mark is looked for in any case
}

func skipPast(content *bufio.Reader, mark string) bool {
	for {
		next, err := content.Peek(len(mark))
		if err != nil {
			return false
		}
		step := 1
		if bytes.Equal(next, []byte(mark)) {
			step = len(mark)
		}
		if _, _ = content.Discard(step); step > 1 { // they were peeked
			return true
		}
	}
}
