package intake

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func linesOf(sheet *Sheet, text io.Reader) string {
	var found []string
	for lines := sheet.ReadLines(text); lines.Next(); {
		found = append(found, fmt.Sprintf("%d:%s", lines.Number(), lines.Bytes()))
	}
	return strings.Join(found, "|")
}

func TestLines(t *testing.T) {
	long := strings.Repeat("x", 3*lineBufferSize)
	for name, test := range map[string]struct {
		text, want  string
		limit, lost int
	}{
		"line ends":      {text: "a\r\n\nb\r\r\nc", want: "1:a|2:|3:b|4:c"},
		"stray NUL":      {text: "\x00a\x00b\nc\n", want: "1:ab|2:c"},
		"hole":           {text: "half" + strings.Repeat("\x00", 99) + "whole\nc\n", want: "1:half|1:whole|2:c"},
		"long":           {text: "a\n" + long + "\nb\n", want: "1:a|2:" + long + "|3:b"},
		"at the limit":   {text: "abcd\nabcde\nb", limit: 4, want: "1:abcd|3:b", lost: 2},
		"over the limit": {text: "a\n" + long + "\nb\n", limit: lineBufferSize, want: "1:a|3:b", lost: 2},
		"over, and last": {text: "a\n" + long, limit: 10, want: "1:a", lost: 2},
	} {
		for _, wrap := range []func(io.Reader) io.Reader{iotest.DataErrReader, iotest.OneByteReader, iotest.HalfReader} {
			sheet := &Sheet{Limits: Limits{Line: test.limit}}
			if got := linesOf(sheet, wrap(strings.NewReader(test.text))); got != test.want {
				t.Errorf("%s: got %.80q", name, got)
			}
			if len(sheet.Problems) != min(test.lost, 1) || test.lost > 0 && sheet.Problems[0].Line != test.lost {
				t.Errorf("%s: problems %v", name, sheet.Problems)
			}
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add("a\r\n\x00\x00\x00\x00\x00\x00\x00\x00b\nlonger than the limit\nc")
	f.Fuzz(func(t *testing.T, text string) {
		limits := Limits{Line: 16}
		whole := linesOf(&Sheet{Limits: limits}, strings.NewReader(text))
		if pieces := linesOf(&Sheet{Limits: limits}, iotest.OneByteReader(strings.NewReader(text))); pieces != whole {
			t.Errorf("%q at once, and %q byte by byte", whole, pieces)
		}
	})
}
