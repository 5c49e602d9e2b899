package report

import (
	"regexp"
	"slices"
	"strings"
)

// markdownEscapes covers what makes markup, HTML, a link, a mention or a table cell. The zero-width
// space keeps a bare address or a mention from being linked, which no backslash does.
var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", "&lt;", ">", "&gt;", "&", "&amp;",
	"|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`, "!", `\!`, "@", "@\u200b", "://", ":\u200b//", "www.", "www\u200b.",
)

// markdownText keeps one line of text literal in Markdown.
func markdownText(text string) string { return markdownEscapes.Replace(text) }

// codeSpan is a command between backticks, with the text before it. Markdown takes all in it literally.
var codeSpan = regexp.MustCompile("^([^`]+)(`[^`]+`)([^`]|$)")

// markdownWithCode is [markdownText] that leaves commands as code, so that they can be copied.
func markdownWithCode(text string) string {
	at := codeSpan.FindStringSubmatchIndex(text)
	if at == nil {
		return markdownText(text)
	}
	return markdownText(text[:at[3]]) + text[at[4]:at[5]] + markdownWithCode(text[at[5]:])
}

func (p *page) markdownTable(rows [][]string, right []bool) {
	for n, row := range rows {
		cells, rule := slices.Clone(row), make([]string, len(row))
		for i := range cells {
			cells[i], rule[i] = markdownText(cells[i]), "---"
			if i < len(right) && right[i] {
				rule[i] = "--:"
			}
		}
		if p.line("| ", strings.Join(cells, " | "), " |"); n == 0 {
			p.line("| ", strings.Join(rule, " | "), " |")
		}
	}
	p.line()
}
