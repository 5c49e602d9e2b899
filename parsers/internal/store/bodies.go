package store

import (
	"bytes"
	"sync"
)

// bodies holds those of one file's requests. Neighbours are much alike, so a block of them packs far better than each alone.
type bodies struct {
	blocks []Extent
	open   []byte
}

const bodiesBlock = 60 << 10

// add keeps a request's two bodies, and writes their place into its record.
func (b *bodies) add(spool *Spool, record *encoder, sent, answer []byte) {
	if len(b.open) > 0 && len(b.open)+len(sent)+len(answer) > bodiesBlock {
		b.flush(spool)
	}
	for _, n := range []int{len(b.blocks), len(b.open), len(sent), len(answer)} {
		record.number(int64(n))
	}
	b.open = append(append(b.open, sent...), answer...)
}

func (b *bodies) flush(spool *Spool) {
	b.blocks, b.open = append(b.blocks, spool.PutPacked(b.open)), b.open[:0]
}

func (b *bodies) close(spool *Spool) {
	b.flush(spool)
	b.open = nil
}

var unpackedBodies = sync.Pool{New: func() any { return new([]byte) }}

// reader takes the place of two bodies from a record, and returns the function that reads them.
func (b *bodies) reader(spool *Spool, record *decoder) func() (sent, answer []byte, err error) {
	block, start, sentSize, answerSize := record.number(), record.number(), record.number(), record.number()
	return func() (sent, answer []byte, err error) {
		if sentSize+answerSize == 0 {
			return nil, nil, nil
		}
		unpacked, _ := unpackedBodies.Get().(*[]byte)
		defer unpackedBodies.Put(unpacked)
		if *unpacked, err = spool.GetPacked(*unpacked, b.blocks[block]); err != nil {
			return nil, nil, err
		}
		both := bytes.Clone((*unpacked)[start:][:sentSize+answerSize])
		return both[:sentSize:sentSize], both[sentSize:], nil
	}
}
