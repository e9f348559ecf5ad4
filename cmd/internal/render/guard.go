package render

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// A Guard keeps what is written through it from being a workflow command of GitHub Actions, whose runner
// obeys `::` at the start of a line, after any blanks, and `##[` anywhere. It spells the last character
// of either as JSON would, so JSON keeps its meaning, and nothing need be held back.
type Guard struct {
	W    io.Writer
	line string // stands for the unfinished line, in a few bytes
}

func (g *Guard) Write(p []byte) (int, error) {
	safe := escapeCommands(g.line + string(p))
	if _, err := io.WriteString(g.W, safe[len(g.line):]); err != nil {
		return 0, err
	}
	const kept = 2 // of a marker, or of a blank's encoding
	g.line = strings.TrimLeftFunc(safe[strings.LastIndexAny(safe, "\r\n")+1:], unicode.IsSpace)
	if len(g.line) > kept {
		g.line = "_" + g.line[len(g.line)-kept:]
	}
	return len(p), nil
}

// escapeCommands does a Guard's work on text that starts a line.
func escapeCommands(text string) string {
	text = strings.ReplaceAll(text, "##[", `##\u005b`)
	var out strings.Builder
	copied, at := 0, 0
	for piece := range strings.SplitSeq(text, "::") {
		at += len(piece)
		before := strings.TrimRightFunc(text[:at], func(r rune) bool { return unicode.IsSpace(r) && r != '\n' && r != '\r' })
		if at < len(text) && (before == "" || strings.ContainsAny(before[len(before)-1:], "\r\n")) {
			out.WriteString(text[copied:at] + `:\u003a`)
			copied = at + len("::")
		}
		at += len("::")
	}
	return out.String() + text[copied:]
}

// Fence is for whole lines that must keep every byte, as a patch must. If they hold a workflow command, it puts
// them between two lines that turn commands off and on again, which patch and git apply skip.
func Fence(text string) string {
	if escapeCommands(text) == text {
		return text
	}
	// No text can hold its own hash, and so end the fence early.
	return fmt.Sprintf("::stop-commands::%x\n%s::%[1]x::\n", sha256.Sum256([]byte(text)), text)
}
