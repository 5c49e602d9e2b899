package index

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"
)

// Folder holds at most one index for each list of paths.
type Folder string

// Stored is a file in the folder. Its label is empty if it is damaged, or was never finished.
type Stored struct {
	Label
	File string
	Size int64
}

const extension = ".index"

func nameOf(paths []string) string {
	return fmt.Sprintf("%x%s", xxh3.HashString128(strings.Join(paths, "\x00")).Bytes(), extension)
}

// Open opens the index of some absolute paths.
func (f Folder) Open(paths []string) (*File, error) {
	return open(filepath.Join(string(f), nameOf(paths)))
}

// Write makes an index that only its owner can read. It takes the place of an older one only once it is whole.
func (f Folder) Write(label Label, parts ...func(io.Writer) error) (Stored, error) {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return Stored{}, err
	}
	name := nameOf(label.Paths)
	part, err := os.CreateTemp(string(f), name+".part")
	if err != nil {
		return Stored{}, err
	}
	defer os.Remove(part.Name())
	if err := errors.Join(write(part, label, parts), part.Close()); err != nil {
		return Stored{}, err
	}
	if err := os.Rename(part.Name(), filepath.Join(string(f), name)); err != nil {
		return Stored{}, err
	}
	return f.describe(name), nil
}

// List returns the index of some absolute paths or, with none, every index. It includes what a killed run left.
func (f Folder) List(paths []string) ([]Stored, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []Stored
	for _, entry := range entries {
		if name := entry.Name(); strings.Contains(name, extension) && (len(paths) == 0 || strings.HasPrefix(name, nameOf(paths))) {
			all = append(all, f.describe(name))
		}
	}
	return all, nil
}

func (f Folder) describe(name string) Stored {
	stored := Stored{File: filepath.Join(string(f), name)}
	if info, err := os.Stat(stored.File); err == nil {
		stored.Size = info.Size()
	}
	if file, err := open(stored.File); err == nil {
		defer file.Close()
		stored.Label = file.Label
	}
	return stored
}
