package store

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"github.com/aftwake/aftwake/timeline"
)

// names is a table in the spool of every [Mention], in the order of the names' hashes. A large audit log names
// millions of objects, and a question is about a few.
type names struct {
	spool  *Spool
	blocks []nameBlock
}

// nameBlock holds all mentions of each of its names.
type nameBlock struct {
	first uint64 // hash
	at    Extent
}

// mentionIn is a [Mention] as it is read back.
type mentionIn struct {
	Mention
	file int
}

func hashOf(name timeline.Key) uint64 {
	return xxh3.HashStringSeed(name.Name, xxh3.HashStringSeed(name.Namespace, xxh3.HashString(name.Kind)))
}

// encodeMentions writes each with its hash and length, so that they can be sorted without being decoded.
func encodeMentions(mentions []*Mention) (all encoder) {
	var one encoder
	for _, m := range mentions {
		one = one[:0]
		one.texts(m.ref.Kind, m.ref.Group, m.ref.Namespace, m.ref.Name, m.ref.UID)
		one.flag(m.written)
		one.flag(m.LacksRoutine)
		for _, block := range m.blocks {
			one.number(int64(block))
		}
		all.number(int64(hashOf(timeline.KeyOf(m.ref))))
		all.bytes(one)
	}
	return all
}

func sortNames(spool *Spool, files []*RequestFile) names {
	type record struct {
		hash uint64
		file int
		text []byte
	}
	count := 0
	for _, file := range files {
		count += file.mentionCount
	}
	records := make([]record, 0, count)
	for i, file := range files {
		data, _ := spool.Get(nil, file.mentions) // the spool keeps the error
		for rest := decoder(data); len(rest) > 0; {
			records = append(records, record{uint64(rest.number()), i, rest.bytes()})
		}
	}
	slices.SortFunc(records, func(a, b record) int { return cmp.Compare(a.hash, b.hash) })

	const size = 4 << 10 // a look for one name decodes a whole block
	table, first := names{spool: spool}, 0
	var text encoder
	for i, r := range records {
		text.number(int64(r.hash))
		text.number(int64(r.file))
		text.bytes(r.text)
		if i+1 == len(records) || len(text) >= size && records[i+1].hash != r.hash {
			table.blocks = append(table.blocks, nameBlock{records[first].hash, spool.Put(text)})
			text, first = text[:0], i+1
		}
	}
	return table
}

func decodeMention(file int, rest decoder) (m mentionIn) {
	m.file = file
	rest.texts(&m.ref.Kind, &m.ref.Group, &m.ref.Namespace, &m.ref.Name, &m.ref.UID)
	m.written, m.LacksRoutine = rest.flag(), rest.flag()
	for len(rest) > 0 {
		m.blocks = append(m.blocks, int32(rest.number()))
	}
	return m
}

// of returns the mentions of one name.
func (n *names) of(name timeline.Key) (found []mentionIn, err error) {
	wanted := hashOf(name)
	after := sort.Search(len(n.blocks), func(i int) bool { return n.blocks[i].first > wanted })
	if after == 0 {
		return nil, nil
	}
	data, err := n.spool.Get(nil, n.blocks[after-1].at)
	for rest := decoder(data); len(rest) > 0; {
		if hash, file, text := uint64(rest.number()), int(rest.number()), rest.bytes(); hash == wanted {
			found = append(found, decodeMention(file, text))
		}
	}
	return found, err
}

// all yields the mentions of each name in turn, in one slice. It ends early if the spool is closed.
func (n *names) all() iter.Seq[[]mentionIn] {
	return func(yield func([]mentionIn) bool) {
		var data []byte
		var same []mentionIn
		var last int64
		for _, block := range n.blocks {
			data, _ = n.spool.Get(data, block.at)
			for rest := decoder(data); len(rest) > 0; {
				hash := rest.number()
				if len(same) > 0 && hash != last {
					if !yield(same) {
						return
					}
					same = same[:0]
				}
				same, last = append(same, decodeMention(int(rest.number()), rest.bytes())), hash
			}
		}
		if len(same) > 0 {
			yield(same)
		}
	}
}
