package render

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"unicode"
)

// A Guard keeps what is written through it from being a workflow command of GitHub Actions, whose runner
// obeys `::` at the start of a line, after any blanks, and `##[` anywhere. It spells the last character
// of either as JSON would, so JSON keeps its meaning, and nothing need be held back.
type Guard struct {
	W    io.Writer
	line []byte // stands for the unfinished line, in a few bytes; each write reuses its room
}

func (g *Guard) Write(p []byte) (int, error) {
	held := len(g.line)
	g.line = append(g.line, p...)
	safe := guardBytes(g.line)
	if _, err := g.W.Write(safe[held:]); err != nil {
		return 0, err
	}
	const kept = 2 // of a marker, or of a blank's encoding
	rest := bytes.TrimLeftFunc(safe[bytes.LastIndexAny(safe, "\r\n")+1:], unicode.IsSpace)
	g.line = g.line[:0]
	if len(rest) > kept {
		g.line, rest = append(g.line, '_'), rest[len(rest)-kept:]
	}
	g.line = append(g.line, rest...)
	return len(p), nil
}

// escapeCommands does a Guard's work on text that starts a line.
func escapeCommands(text string) string { return string(guardBytes([]byte(text))) }

// guardBytes copies only text that holds a command, since a listing may have hundreds of megabytes.
func guardBytes(text []byte) []byte {
	if marker := []byte("##["); bytes.Contains(text, marker) {
		text = bytes.ReplaceAll(text, marker, []byte(`##\u005b`))
	}
	var out []byte
	copied, at := 0, 0
	for piece := range bytes.SplitSeq(text, []byte("::")) {
		at += len(piece)
		before := bytes.TrimRightFunc(text[:at], func(r rune) bool { return unicode.IsSpace(r) && r != '\n' && r != '\r' })
		if at < len(text) && (len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], "\r\n")) {
			out = append(append(out, text[copied:at]...), `:\u003a`...)
			copied = at + len("::")
		}
		at += len("::")
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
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
