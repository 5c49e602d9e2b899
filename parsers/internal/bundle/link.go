package bundle

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Resolve returns the name of the file or folder that a link stands for. The files are sorted by name.
// It goes by names alone, so it cannot be led out of the bundle.
func Resolve(link File, files []File) (string, error) {
	const maxHops = 16
	for range maxHops {
		name, found := "", false
		for _, name = range targets(link) {
			if found = exists(name, files); found {
				break
			}
		}
		if !found {
			return "", fmt.Errorf("a link to %s, which is not in the bundle", link.Link)
		}
		i, isFile := search(name, files)
		if !isFile || files[i].Link == "" {
			return name, nil
		}
		link = files[i]
	}
	return "", errors.New("a link that leads back to itself")
}

// targets lists the names that a link may mean. An absolute one starts at the root of the machine that
// it was copied from, which may be any folder above it.
func targets(link File) []string {
	if !path.IsAbs(link.Link) {
		return []string{path.Join(path.Dir(link.Name), link.Link)}
	}
	var names []string
	for folder := path.Dir(link.Name); ; folder = path.Dir(folder) {
		names = append(names, path.Join(folder, link.Link), path.Join(folder, strings.TrimPrefix(link.Link, "/var/log")))
		if folder == path.Dir(folder) {
			return names
		}
	}
}

func exists(name string, files []File) bool {
	_, isFile := search(name, files)
	i, _ := search(name+"/", files)
	return isFile || name == "." || i < len(files) && strings.HasPrefix(files[i].Name, name+"/")
}

func search(name string, files []File) (int, bool) {
	return slices.BinarySearchFunc(files, name, func(file File, name string) int { return strings.Compare(file.Name, name) })
}
