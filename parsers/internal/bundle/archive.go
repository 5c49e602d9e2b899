package bundle

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
)

const tarBlock = 512

func isTar(head []byte) bool { return len(head) == tarBlock && string(head[257:262]) == "ustar" }

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte(zipMemberMark)) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

// archive hands out the members of one archive.
type archive struct {
	walk *walk
	layer
	names   map[string]int
	pending sync.WaitGroup
}

// member names a member. Whatever the archive calls it, the name stays inside the archive, and is unique.
func (a *archive) member(name string, size int64) layer {
	inner := inside(name)
	member := layer{depth: a.depth, alone: a.alone, File: File{
		Name: path.Join(a.inside, inner), Path: a.Path + "/" + inner, Size: size, Root: a.Root,
	}}
	if a.names[inner]++; a.names[inner] > 1 {
		member.Name += fmt.Sprintf(" (%d)", a.names[inner])
	}
	member.inside = member.Name
	return member
}

// maxPath is the longest path that a file system takes.
const maxPath = 4096

func inside(name string) string { return path.Clean("/" + name[:min(len(name), maxPath)])[1:] }

// shares reports whether members may be read beside the archive.
func (a *archive) shares() bool { return !a.alone && a.walk.hasIdleWorker() }

// share reads a member on a worker, as soon as one is free.
func (a *archive) share(member layer, read func(layer)) {
	member.alone = true
	a.walk.workers <- struct{}{}
	a.pending.Go(func() {
		defer func() { <-a.walk.workers }()
		read(member)
	})
}

// finish waits for the workers, and accounts for an archive that has no members to stand for it.
func (a *archive) finish(err error) error {
	a.pending.Wait()
	if err == nil && len(a.names) == 0 {
		a.Reason = "an empty archive"
		a.walk.visit(a.File, nil)
	}
	return err
}

func (w *walk) untar(l layer) error {
	a := &archive{walk: w, layer: l, names: map[string]int{}}
	content := &watched{Reader: l.content}
	members := tar.NewReader(content)
	var damaged error
	for w.ctx.Err() == nil {
		header, err := members.Next()
		switch {
		case errors.Is(err, io.EOF) && content.ranOut:
			return a.finish(cmp.Or(damaged, errNoEndMark))
		case errors.Is(err, io.EOF):
			// The checksum of a compressed archive comes after its last member.
			_, err = io.Copy(io.Discard, l.content)
			return a.finish(errors.Join(damaged, err))
		case errors.Is(err, tar.ErrHeader):
			// Any later block may be a sound header.
			damaged, members = damage("tar archive", err), tar.NewReader(content)
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return a.finish(damage("tar archive", err))
		case header.Typeflag != tar.TypeDir && header.Typeflag != tar.TypeXGlobalHeader:
			a.openTarMember(header, tarMember{members})
		}
	}
	return a.finish(w.ctx.Err())
}

var errNoEndMark = errors.New("tar archive has no end mark, so it was probably cut short; what follows the cut is lost")

// watched tells an end that a reader ran into from one that the archive announced, which archive/tar does not.
type watched struct {
	io.Reader
	ranOut bool
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.ranOut = w.ranOut || n < len(p) && errors.Is(err, io.EOF)
	return n, err
}

type tarMember struct{ *tar.Reader }

func (m tarMember) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	return n, damage("tar archive", err)
}

// maxHeld is the largest member of a tar archive that is held in memory, so that the archive can move on.
const maxHeld = 8 << 20

// minShared is the smallest member that is worth handing to a worker.
const minShared = 512

func (a *archive) openTarMember(header *tar.Header, content io.Reader) {
	member := a.member(header.Name, header.Size)
	// The holes of a sparse file cost nothing to store, and as much as any byte to read.
	if header.Typeflag == tar.TypeGNUSparse || header.PAXRecords["GNU.sparse.size"]+header.PAXRecords["GNU.sparse.realsize"] != "" {
		content = &inflater{walk: a.walk, decoder: content, what: "tar archive"}
	}
	member.content = content
	switch {
	case !a.walk.wants(member.Name):
	case header.Typeflag == tar.TypeSymlink:
		member.Link = header.Linkname
		a.walk.visit(member.File, nil)
	case header.Typeflag == tar.TypeLink:
		member.Link = strings.Repeat("../", strings.Count(inside(header.Name), "/")) + inside(header.Linkname)
		a.walk.visit(member.File, nil)
	case !header.FileInfo().Mode().IsRegular():
		member.Reason = notRegular
		a.walk.visit(member.File, nil)
	case header.Size > maxHeld || header.Size < minShared || !a.shares():
		a.walk.open(member)
	default:
		held := make([]byte, header.Size)
		n, err := io.ReadFull(content, held)
		member.content = bytes.NewReader(held[:n])
		if err != nil {
			member.content = io.MultiReader(member.content, &sticky{err: err})
		} else {
			member.random = io.NewSectionReader(bytes.NewReader(held), 0, header.Size)
		}
		a.share(member, a.walk.open)
	}
}

func (w *walk) unzip(l layer) error {
	if l.random == nil {
		file, size, err := spool(context.WithoutCancel(w.ctx), l.content, w.limits) // the content ends with the walk
		if err != nil {
			return err
		}
		defer file.Close() // it has been read, and has no name left on most systems
		l.random = io.NewSectionReader(file, 0, size)
	}
	index, err := zip.NewReader(l.random, l.random.Size())
	if errors.Is(err, zip.ErrFormat) {
		return w.salvageZip(l)
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damage("zip archive", err)
	}
	index.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor(w.limits.zstdOptions()...))
	a := &archive{walk: w, layer: l, names: map[string]int{}}
	for _, entry := range index.File {
		name := zipName(entry.Name)
		if w.ctx.Err() != nil {
			return a.finish(w.ctx.Err())
		} else if strings.HasSuffix(name, "/") {
			continue
		}
		member := a.member(name, int64(entry.UncompressedSize64))
		read := func(member layer) { w.openZipMember(member, entry) }
		switch {
		case !w.wants(member.Name):
		case a.shares():
			a.share(member, read)
		default:
			read(member)
		}
	}
	return a.finish(nil)
}

// zipName mends the backslashes that Windows PowerShell writes.
func zipName(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func (w *walk) openZipMember(member layer, entry *zip.File) {
	if entry.Flags&zipEncrypted != 0 {
		w.fail(member.File, errors.New("zip member is encrypted; unpack it first"))
		return
	}
	content, err := entry.Open()
	if err != nil {
		w.fail(member.File, damage("zip member", err))
		return
	}
	defer content.Close()
	if entry.Mode()&fs.ModeSymlink == 0 {
		w.openInflated(member, content, "zip member")
		return
	}
	target, err := io.ReadAll(io.LimitReader(content, maxPath))
	member.Link, member.Size = string(target), 0
	w.fail(member.File, damage("zip member", err))
}
