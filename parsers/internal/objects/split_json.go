package objects

import (
	"bytes"

	"github.com/aftwake/aftwake/timeline/quick"
)

// jsonSplitter follows a JSON document's brackets, to cut its list into items. It checks no syntax, so
// that it gets past a damaged item.
type jsonSplitter struct {
	depth      int
	listDepth  int // within the list of items; else 0
	indent     int // of the document's opening bracket
	itemIndent int // of the current item's brace, if that begins a line; else 0
	last       byte
}

var (
	jsonOpening = quick.New(`^(\{\s*("|\}|$)|\[\s*(\{|\]|$))`)
	itemsKey    = quick.New(`"items"\s*:\s*$`)
)

func opensJSON(content []byte) bool {
	return len(content) > 0 && (content[0] == '{' || content[0] == '[') && jsonOpening.Match(content)
}

func (j *jsonSplitter) inItem() bool { return j.listDepth > 0 && j.depth > j.listDepth }

func (r *Reader) jsonLine(number int, line []byte, indent int) {
	j := &r.json
	r.resumeJSON(line, indent)
	from := indent // of the text not yet gathered
	gather := func(to int, isItem bool) {
		r.gather(isItem, number, line[from:to], 0)
		from = to
	}
	for i := indent; i < len(line); i++ {
		switch line[i] {
		case '"':
			i = stringEnd(line, i)
		case '{', '[':
			switch j.depth {
			case 0:
				from, j.indent = i, indent
			case j.listDepth:
				from, j.itemIndent = i, 0
				if i == indent {
					j.itemIndent = indent
				}
			}
			if j.depth++; line[i] == '[' && j.listDepth == 0 && (j.depth == 1 || j.depth == 2 && isItemsKey(line[:i])) {
				gather(i+1, false)
				j.listDepth = j.depth
			}
		case '}', ']':
			switch j.depth = max(j.depth-1, 0); {
			case j.listDepth > 0 && j.depth == j.listDepth:
				gather(i+1, true)
				r.endItem(inJSON)
			case j.depth < j.listDepth:
				from, j.listDepth = i, 0
			}
			if j.depth == 0 {
				gather(i+1, false)
				r.endJSON()
			}
		}
	}
	if j.depth > j.listDepth && from < len(line) {
		gather(len(line), j.inItem())
		j.last = line[len(line)-1]
	}
}

// resumeJSON ends an item or a document that was cut short, where the layout shows that the next begins.
func (r *Reader) resumeJSON(line []byte, indent int) {
	j := &r.json
	switch {
	case j.depth == 0 || indent == len(line) || line[indent] != '{':
	case j.inItem() && indent == j.itemIndent && indent > j.indent:
		r.endItem(inJSON)
		j.depth = j.listDepth
	case indent == j.indent && j.listDepth == 0 && (j.last != '[' && j.last != ',' || len(r.document.lines) == 1):
		r.endJSON()
	}
}

func (r *Reader) endJSON() {
	r.endDocument(inJSON)
	r.json = jsonSplitter{}
}

func decodeJSONChunk(c *chunk, wanted *shape) (Value, error) {
	if err := c.limits.CheckJSON(c.text); err != nil {
		return Value{}, err
	}
	return decodeJSON(c.text, wanted, &c.parts, c.number)
}

func isItemsKey(before []byte) bool {
	const longest = 32
	return itemsKey.Match(before[max(len(before)-longest, 0):])
}

// stringEnd returns where the string that opens at start closes, or else the line's end.
func stringEnd(line []byte, start int) int {
	for end := start + 1; ; end++ {
		next := bytes.IndexByte(line[end:], '"')
		if next < 0 {
			return len(line)
		}
		end += next
		if escapes := end - len(bytes.TrimRight(line[:end], `\`)); escapes%2 == 0 {
			return end
		}
	}
}
