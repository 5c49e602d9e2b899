package parsers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/index"
)

// stamp sums all that decides what is read, and returns the time from which a change to a file would show in it.
func (b *Bundle) stamp(paths []string) (stamp index.Stamp, sure time.Time, err error) {
	stamp.Files = sumOf(func(to io.Writer) { sure = b.tree.Stamp(to) })
	stamp.Options = sumOf(func(to io.Writer) {
		o := b.options
		fmt.Fprintln(to, o.Year, o.Limits, o.Messages.source())
		if o.Zone != nil {
			fmt.Fprintln(to, o.Zone, time.Unix(0, 0).In(o.Zone))
		}
		if len(paths) > 1 { // files are then cited by these
			for _, path := range paths {
				fmt.Fprintf(to, "%q", filepath.Clean(path))
			}
		}
	})
	stamp.Program, err = programStamp()
	return stamp, sure, err
}

func programStamp() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Stat(program)
	if err != nil {
		return "", err
	}
	build, _ := debug.ReadBuildInfo()
	return sumOf(func(to io.Writer) { fmt.Fprintln(to, build, file.Size(), file.ModTime().UnixNano()) }), nil
}

func sumOf(write func(io.Writer)) string {
	sum := xxh3.New()
	write(sum)
	return fmt.Sprintf("%x", sum.Sum128().Bytes())
}

// Staleness is why no command will use an index again, whatever its flags.
type Staleness string

// The reasons.
const (
	BundleGone    Staleness = "bundle-gone"
	BundleChanged Staleness = "bundle-changed"
	OtherProgram  Staleness = "other-program"
)

// Staleness lists the bundle's files. It returns "" if the index still fits them, or is too damaged to tell.
func (i Index) Staleness(ctx context.Context) Staleness {
	if len(i.Paths) == 0 {
		return ""
	}
	if !allStored(i.Paths) { // to open a pipe would use it up
		return BundleChanged
	}
	tree, err := bundle.Open(ctx, i.Paths, nil, bundle.Limits{Files: math.MaxInt})
	if errors.Is(err, fs.ErrNotExist) {
		return BundleGone
	} else if err != nil {
		return BundleChanged
	}
	defer tree.Close()
	if program, _ := programStamp(); program != i.stamp.Program {
		return OtherProgram
	}
	if sumOf(func(to io.Writer) { tree.Stamp(to) }) != i.stamp.Files {
		return BundleChanged
	}
	return ""
}
