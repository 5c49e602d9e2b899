// Package bundle finds the files in folders and archives, opens each as text, and knows what
// the collectors' layouts say about them. It writes nothing but its private spool.
package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/store"
)

// Limits bound a whole bundle.
type Limits struct {
	Nesting int   // layers of archive and compression around one file
	Files   int   // in all folders and archives
	Bytes   int64 // decompressed or spooled, in all
	Window  int64 // that a zstd or xz stream may ask to be held in memory
}

func (l Limits) nestingError() error {
	return &intake.LimitError{Name: "nesting", Max: int64(l.Nesting)}
}
func (l Limits) windowError() error {
	return &intake.LimitError{Name: "window-bytes", Max: l.Window}
}
func (l Limits) filesError() error { return &intake.LimitError{Name: "files", Max: int64(l.Files)} }
func (l Limits) bytesError() error { return &intake.LimitError{Name: "total-bytes", Max: l.Bytes} }

// File is a file of a bundle, on disk or in an archive.
type File struct {
	Name   string // as evidence cites it
	Path   string // from the root of the file system and through archives, with slashes
	Size   int64  // as stored
	Root   int    // which of the given paths holds it
	Given  bool   // the user named this very file
	Link   string // the target, if it is a link; links are never followed
	Reason string // why it has no text, if nothing is lost by that
	Err    error  // why it could not be read
}

// stored is a file on disk.
type stored struct {
	File
	inside  string       // what the names of its members start with, if it is an archive
	disk    string       // where to open it, unless it is spooled
	spool   *store.Spool // holds what can be read only once
	version version
}

// Tree is the files under some paths. It can be walked again and again.
type Tree struct {
	limits Limits
	files  []stored
}

// stdinName is how evidence cites standard input.
const stdinName = "stdin"

// Open lists the paths, of which "-" is stdin. A path that does not exist is an error.
func Open(ctx context.Context, paths []string, stdin io.Reader, limits Limits) (*Tree, error) {
	paths, err := distinct(paths)
	if err != nil {
		return nil, err
	}
	tree := &Tree{limits: limits}
	for root, given := range paths {
		prefix := ""
		if len(paths) > 1 {
			prefix = filepath.ToSlash(filepath.Clean(given))
		}
		if err := tree.add(ctx, root, given, prefix, stdin); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", given, err), tree.Close())
		}
	}
	if len(paths) > 1 {
		tree.dropRepeats()
	}
	return tree, nil
}

// dropRepeats lists once the files of a path that lies within another, however the two are spelled.
func (t *Tree) dropRepeats() {
	places := map[string]int{}
	kept := t.files[:0]
	for _, file := range t.files {
		if at, isListed := places[file.Path]; !isListed {
			places[file.Path] = len(kept)
			kept = append(kept, file)
		} else if file.Given {
			kept[at] = file
		}
	}
	t.files = kept
}

// Absolute is [filepath.Abs], but takes a leading .. from where the current folder really is, as the system does.
func Absolute(path string) (string, error) {
	if path = filepath.Clean(path); !strings.HasPrefix(path+string(filepath.Separator), ".."+string(filepath.Separator)) {
		return filepath.Abs(path)
	}
	current, err := os.Getwd()
	if err == nil {
		current, err = filepath.EvalSymlinks(current)
	}
	return filepath.Join(current, path), err
}

// Close removes the spool.
func (t *Tree) Close() error {
	var err error
	for _, file := range t.files {
		if file.spool != nil {
			err = errors.Join(err, file.spool.Close())
		}
	}
	t.files = nil
	return err
}

// distinct drops a path that was given before, under whatever name.
func distinct(paths []string) ([]string, error) {
	var kept []string
	var infos []fs.FileInfo
	for _, given := range paths {
		if given == "-" {
			if !slices.Contains(kept, given) {
				kept = append(kept, given)
			}
			continue
		}
		info, err := os.Stat(given)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", given, cause(err))
		}
		if !slices.ContainsFunc(infos, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			kept, infos = append(kept, given), append(infos, info)
		}
	}
	return kept, nil
}

func (t *Tree) add(ctx context.Context, root int, given, prefix string, stdin io.Reader) error {
	if given == "-" {
		if stdin == nil {
			return errors.New("there is no standard input")
		}
		if prefix != "" {
			prefix = stdinName
		}
		return t.addPipe(ctx, stored{File: File{Name: stdinName, Path: stdinName, Root: root, Given: true}, inside: prefix}, stdin)
	}
	info, err := os.Stat(given)
	if err != nil {
		return cause(err)
	}
	absolute, err := Absolute(given)
	if err != nil {
		return err
	}
	file := stored{inside: prefix, disk: given, version: versionOf(info), File: File{
		Name: prefix, Path: filepath.ToSlash(absolute), Size: info.Size(), Root: root, Given: true,
	}}
	if prefix == "" {
		file.Name = path.Base(file.Path)
	}
	switch {
	case info.IsDir():
		return t.addFolder(ctx, file)
	case info.Mode().IsRegular():
		t.files = append(t.files, file)
		return nil
	}
	// Without O_NONBLOCK, opening a pipe that has no writer would wait for ever.
	pipe, err := os.OpenFile(given, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return cause(err)
	}
	defer pipe.Close()
	return t.addPipe(ctx, file, &awaited{pipe: pipe, until: time.Now().Add(writerDelay)})
}

func (t *Tree) addPipe(ctx context.Context, file stored, pipe io.Reader) (err error) {
	file.spool, file.Size, err = spool(ctx, pipe, t.limits)
	if err == nil {
		t.files = append(t.files, file)
	}
	return err
}

const notRegular = "a pipe, socket or device"

// cause drops the path from an error, since a file is cited by its name in the bundle.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
