// Package scrub is the one way out for text from a bundle: it masks credentials, then makes control
// characters visible, then shortens. The order matters, since a credential that was cut in two is no
// longer recognised.
package scrub

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aftwake/aftwake/timeline/secrets"
)

// Redacted stands for a credential.
const Redacted = secrets.Redacted

// Scrubber cleans text. The zero value masks credentials.
type Scrubber struct {
	KeepSecrets bool
}

// Mask replaces credentials and changes nothing else, so that valid JSON stays valid.
func (s Scrubber) Mask(text string) string {
	if s.KeepSecrets {
		return text
	}
	return secrets.Mask(text)
}

// MaskParts masks a text that is held in parts, such as its lines with their ends. See [secrets.MaskParts].
func (s Scrubber) MaskParts(kind string, parts []string) []string {
	if s.KeepSecrets {
		return parts
	}
	return secrets.MaskParts(kind, parts)
}

// MaskField masks the string that a field of an object holds. See [secrets.IsSecret] for the kind and the path.
func (s Scrubber) MaskField(kind string, path []string, text string) string {
	if s.KeepSecrets {
		return text
	}
	return secrets.MaskField(kind, path, text)
}

// MaskBefore masks a log line if the next one shows it to be the last of a private key.
func (s Scrubber) MaskBefore(line, next string) string {
	if s.KeepSecrets {
		return line
	}
	return secrets.MaskBefore(line, next)
}

// MaskJSON masks an object of a kind, or with a path, the value of one of its fields.
func (s Scrubber) MaskJSON(kind string, path []string, value string) string {
	if s.KeepSecrets {
		return value
	}
	return secrets.MaskJSON(kind, path, value)
}

// Line returns text as one printable line of at most limit characters; 0 sets no limit.
func (s Scrubber) Line(text string, limit int) string {
	return shorten(Printable(s.Mask(text)), limit)
}

// Printable replaces what a terminal would obey, or what would reorder the text around it, by its escape.
func Printable(text string) string {
	if isPlain(text) || utf8.ValidString(text) && !strings.ContainsFunc(text, isControl) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case !isControl(r):
			out.WriteRune(r)
		case r == '\t':
			out.WriteByte(' ')
		default:
			quoted := fmt.Sprintf("%+q", r)
			out.WriteString(quoted[1 : len(quoted)-1])
		}
	}
	return out.String()
}

// NoFormula keeps a spreadsheet from running a printable CSV cell.
func NoFormula(cell string) string {
	if text := strings.TrimSpace(cell); text != "" && strings.ContainsAny(text[:1], "=+-@") {
		return "'" + cell
	}
	return cell
}

// isPlain is a quick test for printable ASCII, eight bytes at a time.
func isPlain(text string) bool {
	const each, highBits = 0x0101010101010101, 0x8080808080808080
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64([]byte(text[:8]))
		if (word|(word-each*' ')|(word+each))&highBits != 0 { // not ASCII, below a blank, or DEL
			return false
		}
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
}

func shorten(text string, limit int) string {
	if limit == 0 || utf8.RuneCountInString(text) <= limit {
		return text
	}
	end := 0
	for range limit - 1 {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return text[:end] + "…"
}

// PrintableJSON escapes the control characters that JSON allows within a string. The value stays the same.
func PrintableJSON(text string) string {
	allowed := func(r rune) bool { return r >= 0x7f && r <= 0xffff && isControl(r) }
	if utf8.ValidString(text) && !strings.ContainsFunc(text, allowed) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if allowed(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
