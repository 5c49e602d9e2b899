package parsers

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

func TestALimitCanBeRaised(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a, namespace: shop}\n"
	nest := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	record := func(depth int) string {
		return `{"timestamp":1709546400000,"logStreamName":"a","message":"a"}` + "\n" + `{"timestamp":1709546400000,"logStreamName":"a","message":"b","x":` + nest(depth) + "}\n"
	}
	packed := func(open func(io.Writer) (io.WriteCloser, error)) string {
		var file bytes.Buffer
		packer, err := open(&file)
		check(err)
		_, err = io.WriteString(packer, strings.Repeat(kubeletJournal, 2000))
		check(err)
		check(packer.Close())
		return file.String()
	}
	for name, test := range map[string]struct{ text, lower, raise string }{
		"deep YAML":   {text: pod + "spec: " + nest(2000) + "\n", raise: "document-depth=3000"},
		"deep JSON":   {text: `{"kind":"Pod","metadata":{"name":"a"},"x":` + nest(2000) + "}\n", raise: "document-depth=3000"},
		"deep export": {text: record(2000), raise: "document-depth=3000"},
		"aliases": {
			text:  pod + "x: &x [" + strings.Repeat("a,", 200) + "]\nspec: [" + strings.Repeat("*x,", 200) + "]\n",
			raise: "alias-values=50k",
		},
		"zstd": {
			text:  packed(func(file io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(file, zstd.WithWindowSize(4<<20)) }),
			lower: "window-bytes=64Ki", raise: "window-bytes=4Mi",
		},
		"xz": {
			text:  packed(func(file io.Writer) (io.WriteCloser, error) { return xz.WriterConfig{DictCap: 4 << 20}.NewWriter(file) }),
			lower: "window-bytes=64Ki", raise: "window-bytes=4Mi",
		},
		"too deep YAML":   {text: pod + "spec: " + nest(20_000) + "\n", lower: "document-depth=10000"},
		"too deep export": {text: record(20_000), lower: "document-depth=10000"},
	} {
		t.Run(name, func(t *testing.T) {
			root := folder{"input": test.text, "kubelet.log": kubeletJournal}.write(t)
			problems := func(setting string) string {
				var limits Limits
				if setting != "" {
					check(limits.Set(setting))
				}
				return readPaths(t, Options{Limits: limits}, root).problemText()
			}
			limit, _, _ := strings.Cut(test.lower+test.raise, "=")
			mentions(t, problems(test.lower), "over the limit "+limit)
			if said := problems(test.raise); test.raise != "" && strings.Contains(said, "limit") {
				t.Errorf("with %s: %s", test.raise, said)
			}
		})
	}
	if new(Limits).Set("document-depth=10001") == nil {
		t.Error("a depth was accepted that the libraries refuse")
	}
}
