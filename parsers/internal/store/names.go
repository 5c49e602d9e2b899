package store

import (
	"cmp"
	"iter"
	"slices"
	"sort"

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

// encodeMentions writes each with its hash and length, so that they can be sorted without being decoded.
func encodeMentions(mentions []*Mention) encoder {
	all := make(encoder, 0, 80*len(mentions)) // about what they take
	var one encoder
	for _, m := range mentions {
		one = one[:0]
		one.flag(m.written)
		one.flag(m.LacksRoutine)
		one.texts(m.ref.Kind, m.ref.Group, m.ref.Namespace, m.ref.Name, m.ref.UID)
		for _, block := range m.blocks {
			one.number(int64(block))
		}
		all.number(int64(timeline.KeyOf(m.ref).Hash().Lo))
		all.bytes(one)
	}
	return all
}

// sortNames writes a record for each name: its hash, whether it was written, and its mentions.
func sortNames(spool *Spool, files []*RequestFile) names {
	type record struct { // without pointers, which a collection would have to follow
		hash     uint64
		file, at uint32
	}
	count := 0
	for _, file := range files {
		count += file.mentionCount
	}
	records, texts := make([]record, 0, count), make([]decoder, len(files))
	for i, file := range files {
		texts[i], _ = spool.Get(nil, file.mentions) // the spool keeps the error
		for rest := texts[i]; len(rest) > 0; rest.bytes() {
			hash := uint64(rest.number())
			records = append(records, record{hash, uint32(i), uint32(len(texts[i]) - len(rest))})
		}
	}
	slices.SortFunc(records, func(a, b record) int { return cmp.Compare(a.hash, b.hash) })

	const size = 4 << 10 // a look for one name reads a whole block
	table, first, isWritten := names{spool: spool}, 0, false
	var text, mentions encoder
	for i, r := range records {
		rest := texts[r.file][r.at:]
		mention := decoder(rest.bytes())
		mentions.number(int64(r.file))
		mentions.bytes(mention)
		isWritten = isWritten || mention.flag()
		isLast := i+1 == len(records)
		if !isLast && records[i+1].hash == r.hash {
			continue
		}
		text.number(int64(r.hash))
		text.flag(isWritten)
		text.bytes(mentions)
		mentions, isWritten = mentions[:0], false
		if isLast || len(text) >= size {
			table.blocks = append(table.blocks, nameBlock{records[first].hash, spool.Put(text)})
			text, first = text[:0], i+1
		}
	}
	return table
}

func decodeMentions(all []mentionIn, mentions decoder) []mentionIn {
	for len(mentions) > 0 {
		m := mentionIn{file: int(mentions.number())}
		rest := decoder(mentions.bytes())
		m.written, m.LacksRoutine = rest.flag(), rest.flag()
		rest.texts(&m.ref.Kind, &m.ref.Group, &m.ref.Namespace, &m.ref.Name, &m.ref.UID)
		for len(rest) > 0 {
			m.blocks = append(m.blocks, int32(rest.number()))
		}
		all = append(all, m)
	}
	return all
}

// of returns the mentions of one name.
func (n *names) of(name timeline.Key) (found []mentionIn, err error) {
	wanted := name.Hash().Lo
	after := sort.Search(len(n.blocks), func(i int) bool { return n.blocks[i].first > wanted })
	if after == 0 {
		return nil, nil
	}
	data, err := n.spool.Get(nil, n.blocks[after-1].at)
	for rest := decoder(data); len(rest) > 0; {
		if hash, _, mentions := uint64(rest.number()), rest.flag(), rest.bytes(); hash == wanted {
			found = decodeMentions(nil, mentions)
		}
	}
	return found, err
}

// all yields the mentions of each name in turn, in one slice. It ends early if the spool is closed.
func (n *names) all(writtenOnly bool) iter.Seq[[]mentionIn] {
	return func(yield func([]mentionIn) bool) {
		var data []byte
		var same []mentionIn
		for _, block := range n.blocks {
			data, _ = n.spool.Get(data, block.at)
			for rest := decoder(data); len(rest) > 0; {
				_, isWritten, mentions := rest.number(), rest.flag(), decoder(rest.bytes())
				if writtenOnly && !isWritten {
					continue
				}
				if same = decodeMentions(same[:0], mentions); !yield(same) {
					return
				}
			}
		}
	}
}
