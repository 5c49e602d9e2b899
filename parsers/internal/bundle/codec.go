package bundle

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

type codec struct {
	name  string
	magic []string
	open  func(*bufio.Reader, Limits) (io.ReadCloser, error)
}

var codecs = []codec{
	{"gzip", []string{"\x1f\x8b\x08"}, func(r *bufio.Reader, _ Limits) (io.ReadCloser, error) { return gzip.NewReader(r) }},
	// pzstd starts with a frame that is to be skipped.
	{"zstd", []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}, func(r *bufio.Reader, limits Limits) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(r, limits.zstdOptions()...)
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}},
	{"xz", []string{"\xfd7zXZ\x00"}, func(r *bufio.Reader, limits Limits) (io.ReadCloser, error) {
		if head, _ := r.Peek(tarBlock); xzWindow(head) > limits.Window {
			return nil, limits.windowError()
		}
		decoder, err := xz.NewReader(r)
		return io.NopCloser(decoder), err
	}},
	{"bzip2", []string{"BZh91AY&SY", "BZh11AY&SY"}, func(r *bufio.Reader, _ Limits) (io.ReadCloser, error) {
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

// nameWindow puts the limit in the place of zstd's refusal of a window.
func (l Limits) nameWindow(err error) error {
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return l.windowError()
	}
	return err
}

// xzWindow returns the dictionary that the first block asks for, or 0. The library has no bound for it.
func xzWindow(head []byte) int64 {
	const flagsAt, hasStoredSize, hasSize, lzma2 = 13, 0x40, 0x80, "\x21\x01"
	if len(head) <= flagsAt {
		return 0
	}
	rest := head[flagsAt+1:]
	for _, size := range []byte{hasStoredSize, hasSize} {
		if _, width := binary.Uvarint(rest); head[flagsAt]&size != 0 {
			rest = rest[max(width, 0):]
		}
	}
	if code, found := bytes.CutPrefix(rest, []byte(lzma2)); found && len(code) > 0 {
		window, _ := lzma.DecodeDictCap(code[0]) // the decoder reports a bad code
		return window
	}
	return 0
}
