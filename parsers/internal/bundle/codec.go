package bundle

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
)

type codec struct {
	name  string
	magic []string
	open  func(io.Reader, Limits) (io.ReadCloser, error)
}

var codecs = []codec{
	{"gzip", []string{gzipMagic}, openGzip},
	// pzstd starts with a frame that is to be skipped.
	{"zstd", []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}, func(r io.Reader, limits Limits) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(r, limits.zstdOptions()...)
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}},
	// This decoder hands out all that it has before a cut, and can bound its window.
	{"xz", []string{"\xfd7zXZ\x00"}, func(r io.Reader, limits Limits) (io.ReadCloser, error) {
		decoder, err := xz.NewReader(r, uint32(min(limits.Window, math.MaxUint32)))
		return io.NopCloser(decoder), limits.plain(err)
	}},
	{"bzip2", []string{"BZh91AY&SY", "BZh11AY&SY"}, func(r io.Reader, _ Limits) (io.ReadCloser, error) {
		return io.NopCloser(bzip2.NewReader(r)), nil
	}},
}

func codecOf(head []byte) *codec {
	for i, candidate := range codecs {
		for _, magic := range candidate.magic {
			if bytes.HasPrefix(head, []byte(magic)) {
				return &codecs[i]
			}
		}
	}
	return nil
}

func (l Limits) zstdOptions() []zstd.DOption {
	const least, most = zstd.MinWindowSize, 1 << 41
	return []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(uint64(min(max(l.Window, least), most)))}
}

// plain puts what the decoders say of a window or a cut into the terms of the others.
func (l Limits) plain(err error) error {
	switch {
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded), errors.Is(err, xz.ErrMemlimit):
		return l.windowError()
	case errors.Is(err, xz.ErrBuf):
		return io.ErrUnexpectedEOF
	}
	return err
}
