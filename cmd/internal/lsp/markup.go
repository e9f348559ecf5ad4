package lsp

import (
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
)

// markup is a hover's text, as Markdown or plain. Text from the user's files passes through one of
// the methods that quote it, so that it never becomes markup.
type markup struct {
	strings.Builder
	markdown bool
}

func (p *markup) content() *protocol.MarkupContent {
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.TrimSpace(p.String())}
	if p.markdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	return content
}

func (p *markup) line(quoted string) { p.WriteString(quoted + "\n") }

func oneLine(text string) string { return render.Escape(strings.Join(strings.Fields(text), " ")) }

// text escapes only what could start markup, since some clients show the backslashes.
func (p *markup) text(text string) string {
	text = oneLine(text)
	if !p.markdown {
		return text
	}
	var out strings.Builder
	for i := range len(text) {
		inWord := i > 0 && i+1 < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1])
		if strings.IndexByte("\\`*[]<&~|#", text[i]) >= 0 || text[i] == '_' && !inWord || i == 0 && strings.IndexByte("+->", text[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func isAlphanumeric(c byte) bool { return c-'0' < 10 || c|0x20-'a' < 26 }

func (p *markup) strong(text string) string {
	if !p.markdown {
		return p.text(text)
	}
	return "**" + p.text(text) + "**"
}

func (p *markup) link(text, target string) string {
	if !p.markdown {
		return p.text(text)
	}
	return "[" + p.text(text) + "](" + strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", "\\", "%5C").Replace(target) + ")"
}

func (p *markup) code(text string) string {
	text = oneLine(text)
	if !p.markdown {
		return text
	}
	quote := fence(text, 1)
	if len(quote) > 1 {
		text = " " + text + " "
	}
	return quote + text + quote
}

func (p *markup) block(text string) {
	quote := fence(text, 3)
	if p.markdown {
		p.line(quote + "tablegen")
	}
	for line := range strings.Lines(text) {
		p.line(render.Escape(strings.TrimRight(line, "\r\n")))
	}
	if p.markdown {
		p.line(quote)
	}
}

// fence returns a run of backquotes that text does not hold.
func fence(text string, shortest int) string {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		shortest = max(shortest, run+1)
	}
	return strings.Repeat("`", shortest)
}
