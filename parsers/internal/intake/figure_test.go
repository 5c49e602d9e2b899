package intake

import (
	"strings"
	"testing"
)

func TestAHalfWrittenLineLosesItsLastFigure(t *testing.T) {
	nuls := strings.Repeat("\x00", 16)
	for text, want := range map[string]string{
		"grace=30\ngrace=3":             "grace=30|grace=",
		"grace=30\r\n":                  "grace=30",
		`{"exitCode":-1`:                `{"exitCode":`,
		"limit: 1m3":                    "limit: ",
		"took 12m":                      "took ",
		"took 1.":                       "took ",
		"limit: 1m30s":                  "limit: 1m30s",
		`grace="30"`:                    `grace="30"`,
		"evicting pod shop/api-1":       "evicting pod shop/api-1",
		"at 10.0.0.1":                   "at 10.0.0.1",
		"cordon n1":                     "cordon n1",
		"grace=3" + nuls + "code=137\n": "grace=|code=137",
		"grace=3" + nuls + "\ncode=1\n": "grace=|code=1",
	} {
		var got []string
		for lines := new(Sheet).ReadLines(strings.NewReader(text)); lines.Next(); {
			got = append(got, string(lines.Certain()))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
