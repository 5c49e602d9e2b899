// Package index writes and checks the files in which what was read of a bundle is kept between runs.
//
// A file is some parts, a label in JSON, and the label's length and checksum. The label has a checksum for each
// block of each part.
package index

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/aftwake/aftwake/timeline/parallel"
)

// Label says what an index was made of.
type Label struct {
	Paths []string // absolute
	Made  time.Time
	Stamp
	Parts []Part
}

// Stamp holds sums of all that decides what is read.
type Stamp struct{ Files, Options, Program string }

// Part is a stretch of the file that is checked and read by itself.
type Part struct {
	Start, End int64
	Sums       []uint64
}

// File is an open index.
type File struct {
	Label
	*os.File
}

const (
	blockSize  = 256 << 10
	footerSize = 16
)

var errDamaged = errors.New("it is damaged")

// summer passes bytes on, and sums each block of them.
type summer struct {
	to      io.Writer
	hasher  xxh3.Hasher
	written int64
	sums    []uint64
}

func (s *summer) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		part := rest[:min(int64(len(rest)), blockSize-s.written%blockSize)]
		_, _ = s.hasher.Write(part) // it cannot fail
		rest, s.written = rest[len(part):], s.written+int64(len(part))
		if s.written%blockSize == 0 {
			s.endBlock()
		}
	}
	return s.to.Write(data)
}

func (s *summer) endBlock() {
	s.sums = append(s.sums, s.hasher.Sum64())
	s.hasher.Reset()
}

func write(to io.Writer, label Label, parts []func(io.Writer) error) error {
	var start int64
	for _, writePart := range parts {
		body := &summer{to: to}
		if err := writePart(body); err != nil {
			return err
		}
		if body.written%blockSize != 0 {
			body.endBlock()
		}
		label.Parts = append(label.Parts, Part{start, start + body.written, body.sums})
		start += body.written
	}
	text, err := json.Marshal(label)
	if err != nil {
		return err
	}
	footer := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), xxh3.Hash(text))
	_, err = to.Write(slices.Concat(text, footer))
	return err
}

// open checks only the label.
func open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	label, err := readLabel(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &File{label, file}, nil
}

func readLabel(file *os.File) (label Label, err error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return label, err
	}
	footer := make([]byte, footerSize)
	if _, err := file.ReadAt(footer, size-footerSize); err != nil {
		return label, errDamaged
	}
	const longestLabel = 64 << 20
	length := binary.LittleEndian.Uint64(footer)
	if length > uint64(min(size-footerSize, longestLabel)) {
		return label, errDamaged
	}
	text, start := make([]byte, length), size-footerSize-int64(length)
	if _, err := file.ReadAt(text, start); err != nil || xxh3.Hash(text) != binary.LittleEndian.Uint64(footer[8:]) {
		return label, errDamaged
	}
	if err := json.Unmarshal(text, &label); err != nil || len(label.Parts) == 0 || label.Parts[len(label.Parts)-1].End != start {
		return Label{}, errDamaged
	}
	return label, nil
}

var spareBlocks = sync.Pool{New: func() any { return new([blockSize]byte) }}

// Check compares a part with its sums.
func (f *File) Check(part Part) error { return f.readBlocks(part, nil) }

// Load checks a part, and returns it.
func (f *File) Load(part Part) ([]byte, error) {
	data := make([]byte, part.End-part.Start)
	return data, f.readBlocks(part, data)
}

func (f *File) readBlocks(part Part, into []byte) error {
	var offsets []int64
	for offset := int64(0); offset < part.End-part.Start; offset += blockSize {
		offsets = append(offsets, offset)
	}
	if len(offsets) != len(part.Sums) { // another version made it
		return errDamaged
	}
	return cmp.Or(parallel.Map(offsets, func(offset int64) error {
		spare, _ := spareBlocks.Get().(*[blockSize]byte)
		defer spareBlocks.Put(spare)
		block := spare[:]
		if into != nil {
			block = into[offset:]
		}
		block = block[:min(blockSize, part.End-part.Start-offset)]
		if _, err := f.ReadAt(block, part.Start+offset); err != nil || xxh3.Hash(block) != part.Sums[offset/blockSize] {
			return errDamaged
		}
		return nil
	})...)
}
