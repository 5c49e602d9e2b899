package index

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/aftwake/aftwake/timeline/quick"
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

var fileName = quick.New(`^[0-9a-f]{32}\.index(?:\.part\d+)?$`)

// IsFileName reports whether a file's own name is that of an index, finished or not.
func IsFileName(name string) bool { return fileName.MatchString(name) }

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

// List returns the indexes that hold any of some absolute paths or, with none, all. It includes what a killed run left.
func (f Folder) List(paths []string) ([]Stored, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []Stored
	for _, entry := range entries {
		if !IsFileName(entry.Name()) {
			continue
		}
		stored := f.describe(entry.Name())
		holdsOne := slices.ContainsFunc(stored.Paths, func(path string) bool { return slices.Contains(paths, path) })
		if len(paths) == 0 || holdsOne || strings.HasPrefix(entry.Name(), nameOf(paths)) {
			all = append(all, stored)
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
