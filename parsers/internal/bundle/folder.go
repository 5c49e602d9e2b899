package bundle

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/charlievieth/fastwalk"

	"github.com/aftwake/aftwake/parsers/internal/index"
	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// addFolder lists on all cores: a must-gather has more folders than files, and nothing is read until it is done.
func (t *Tree) addFolder(ctx context.Context, folder stored) error {
	top, err := filepath.EvalSymlinks(folder.disk)
	if err != nil {
		return cause(err)
	}
	var lock sync.Mutex
	before := len(t.files)
	err = fastwalk.Walk(&fastwalk.Config{}, top, func(disk string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() != ".git" || disk == top) {
			return ctx.Err()
		}
		// A bundle may hold the cache folder. Not even a note of it is left, since an index must change no answer.
		if err == nil && index.IsFileName(entry.Name()) {
			return nil
		}
		inner, _ := filepath.Rel(top, disk)
		inner = filepath.ToSlash(inner)
		// The three are mostly ends of one text, and there may be a million files.
		whole := path.Join(folder.Path, inner)
		name := intake.EndOf(whole, path.Join(folder.inside, inner))
		file := stored{inside: name, disk: intake.EndOf(whole, disk), File: File{Name: name, Path: whole, Root: folder.Root}}
		if err == nil {
			err = describe(&file, entry, folder.Path)
		}
		file.Err = cause(err)
		lock.Lock()
		defer lock.Unlock()
		if t.files = append(t.files, file); len(t.files) > t.limits.Files {
			return t.limits.filesError()
		}
		if file.Err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	slices.SortFunc(t.files[before:], func(a, b stored) int { return strings.Compare(a.Name, b.Name) })
	return err
}

func describe(file *stored, entry fs.DirEntry, top string) error {
	switch {
	case entry.IsDir():
		file.Reason = "a Git repository"
	case entry.Type()&fs.ModeSymlink != 0:
		target, err := os.Readlink(file.disk)
		if err != nil {
			return err
		}
		if strings.HasPrefix(filepath.ToSlash(target), top+"/") {
			target, err = filepath.Rel(filepath.FromSlash(path.Dir(file.Path)), target)
		}
		file.Link = filepath.ToSlash(target)
		return err
	case !entry.Type().IsRegular():
		file.Reason = notRegular
	default:
		info, err := entry.Info()
		if err != nil {
			return err
		}
		file.Size, file.version = info.Size(), versionOf(info)
	}
	return nil
}
