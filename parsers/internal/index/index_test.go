package index

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func written(spool, graph string) []byte {
	var file bytes.Buffer
	_ = write(&file, Label{Paths: []string{"/bundle"}}, []func(io.Writer) error{writes(spool), writes(graph)})
	return file.Bytes()
}

func writes(text string) func(io.Writer) error {
	return func(to io.Writer) error {
		_, err := io.WriteString(to, text)
		return err
	}
}

// graphIn returns false if the data is refused.
func graphIn(t *testing.T, data []byte) (string, bool) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	graph, err := file.Load(file.Parts[1])
	return string(graph), err == nil && file.Check(file.Parts[0]) == nil
}

func TestPartsEndAnywhereInABlock(t *testing.T) {
	for _, spool := range []int{0, 1, blockSize, 2*blockSize - 1} {
		for _, size := range []int{1, blockSize, blockSize + 1} {
			want := strings.Repeat("g", size)
			if got, isWhole := graphIn(t, written(strings.Repeat("s", spool), want)); !isWhole || got != want {
				t.Errorf("after a spool of %d, a graph of %d comes back as %d bytes", spool, size, len(got))
			}
		}
	}
}

func FuzzAnyChangeIsRefused(f *testing.F) {
	whole := written("spool", "graph")
	for at := range whole {
		f.Add(uint(at), byte(1), uint(0))
	}
	f.Add(uint(0), byte(0), uint(1))
	f.Fuzz(func(t *testing.T, at uint, flip byte, cut uint) {
		data := bytes.Clone(whole)
		data[at%uint(len(data))] ^= flip
		data = data[:uint(len(data))-cut%uint(len(data)+1)]
		if _, isWhole := graphIn(t, data); isWhole != bytes.Equal(data, whole) {
			t.Errorf("accepted: %v", isWhole)
		}
	})
}
