package tdparse

import (
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/source"
)

// The preprocessor runs ahead of the parser, over all files in the order of inclusion, because
// macros are global. It leaves each unit its skipped text and its includes, after which the units can be
// parsed in any order.
type preprocessor struct {
	*loader
	unit *Unit
	text string
	open []conditional
}

// A Directive is a #define, #ifdef or #ifndef that was carried out.
type Directive struct {
	Keyword source.Span
	Macro   string
	Defined bool // the macro was defined before it
}

// A conditional is an #ifdef or #ifndef whose #endif is still to come.
type conditional struct {
	span    source.Span
	active  bool // the lines now being read are turned on
	outerOn bool
	sawElse bool
}

func (l *loader) preprocess(unit *Unit) {
	p := preprocessor{loader: l, unit: unit, text: unit.File.Text}
	marks := unit.version
	for i := marks.next(0); i < len(p.text) && !l.program.overLimit; i = marks.next(i) {
		if p.text[i] == '#' {
			i = p.skipDirective(i)
		} else {
			i = p.include(i)
		}
	}
	if len(p.open) > 0 && !l.program.overLimit {
		last := p.open[len(p.open)-1].span
		l.report(diag.New(diag.Syntax, last, "this %s has no #endif in its file", last.Text()))
	}
}

func (p *preprocessor) span(start, end int) source.Span {
	return source.Span{File: p.unit.File, Start: uint32(start), End: uint32(end)}
}

func (p *preprocessor) active() bool { return len(p.open) == 0 || p.open[len(p.open)-1].active }

// include follows the `include` at start. One that lacks its path is left for the parser to report.
func (p *preprocessor) include(start int) int {
	s := scanner{text: p.text, end: start + len("include")}
	s.scan()
	if s.tok != tString {
		return start + len("include")
	}
	target := p.enter(unquote(s.spelling()), p.span(s.start, s.end))
	p.unit.includes = append(p.unit.includes, inclusion{start: start, unit: target})
	return s.end
}

// skipDirective carries out the directive at start, passes any lines that it turns off, and returns their end.
func (p *preprocessor) skipDirective(start int) int {
	i := p.execute(start)
	for !p.active() && i < len(p.text) {
		i = skipBlanks(p.text, runEnd(p.text, i, isSpace))
		if directiveAt(p.text, i) != "" {
			i = p.execute(i)
		} else {
			i = lineEnd(p.text, i)
		}
	}
	p.unit.skipped = append(p.unit.skipped, skippedText{start, i})
	return i
}

// execute carries out the directive at start and returns the end of its line.
func (p *preprocessor) execute(start int) int {
	directive := directiveAt(p.text, start)
	i := start + len(directive)
	span := p.span(start, i)
	macro := ""
	if directive != "#else" && directive != "#endif" {
		i = runEnd(p.text, i, func(c byte) bool { return c == ' ' || c == '\t' })
		if !isDigit(at(p.text, i)) {
			macro = p.text[i:wordEnd(p.text, i)]
		}
		i += len(macro)
		if macro == "" {
			p.report(diag.New(diag.Syntax, span, "%s must be followed by the name of a macro", directive))
			i = lineEnd(p.text, i)
		}
	}
	switch directive {
	case "#define":
		if !p.active() {
			return lineEnd(p.text, i)
		}
		p.record(span, macro)
		p.macros[macro] = true
	case "#ifdef", "#ifndef":
		on := p.active()
		if on {
			p.record(span, macro)
		}
		p.open = append(p.open, conditional{span: span, outerOn: on, active: on && p.macros[macro] == (directive == "#ifdef")})
	default:
		p.elseOrEndif(span)
	}

	i = skipBlanks(p.text, i)
	end := lineEnd(p.text, i)
	if i < end && !strings.HasPrefix(p.text[i:], "//") {
		p.report(diag.New(diag.Syntax, p.span(i, end), "only a comment may follow %s", strings.TrimSpace(directive+" "+macro)))
	}
	return end
}

func (p *preprocessor) record(keyword source.Span, macro string) {
	p.program.Directives = append(p.program.Directives, Directive{keyword, macro, p.macros[macro]})
}

// elseOrEndif carries out an #else or #endif.
func (p *preprocessor) elseOrEndif(directive source.Span) {
	if len(p.open) == 0 {
		p.report(diag.New(diag.Syntax, directive, "this %s has no #ifdef or #ifndef in its file", directive.Text()))
		return
	}
	switch last := &p.open[len(p.open)-1]; {
	case directive.Text() == "#endif":
		p.open = p.open[:len(p.open)-1]
	case last.sawElse:
		p.report(diag.New(diag.Syntax, directive, "this is the second #else of one conditional").Notef(last.span, "it starts here"))
	default:
		last.sawElse, last.active = true, last.outerOn && !last.active
	}
}

// directiveAt returns the directive that is spelled at i, with its `#`, or "".
func directiveAt(text string, i int) string {
	if at(text, i) != '#' {
		return ""
	}
	end := wordEnd(text, i+1)
	switch name, rest := text[i:end], text[end:]; name {
	case "#define", "#ifdef", "#ifndef", "#else", "#endif":
		if rest == "" || isSpace(rest[0]) || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") {
			return name
		}
	}
	return ""
}

// skipBlanks passes spaces, tabs and block comments. A comment that never closes takes the rest.
func skipBlanks(text string, i int) int {
	for i < len(text) {
		switch {
		case text[i] == ' ' || text[i] == '\t':
			i++
		case strings.HasPrefix(text[i:], "/*"):
			i = commentEnd(text, i)
			if i < 0 {
				return len(text)
			}
		default:
			return i
		}
	}
	return i
}

// nextMark returns the offset of the first directive or `include` in text from offset from up to
// offset last, or the end of the text.
func nextMark(text string, from, last int) int {
	s := scanner{text: text, end: from}
	for s.end <= last {
		before := s.end
		s.scan()
		if s.tok == tInclude || s.tok == tPaste && directiveAt(text, s.start) != "" && startsLine(text, before, s.start) {
			return s.start
		}
	}
	return len(text)
}

// startsLine reports whether the token at start is the first of its line, given that the one before
// it ends at before. A line end within a block comment does not count.
func startsLine(text string, before, start int) bool {
	return before == 0 || before == len(byteOrderMark) && strings.HasPrefix(text, byteOrderMark) || skipBlanks(text, before) < start
}

// lastMark returns an offset after which text has no directive or include, or -1 if it has none at
// all. Searching for their spellings is far quicker than scanning, and most files have neither.
func lastMark(text string) int {
	last := -1
	for i := 0; ; i++ {
		found := strings.IndexByte(text[i:], '#')
		if found < 0 {
			break
		}
		i += found
		if directiveAt(text, i) != "" {
			last = i
		}
	}
	for i := last + 1; ; {
		found := strings.Index(text[i:], "include")
		if found < 0 {
			return last
		}
		i += found + len("include")
		if next := at(text, runEnd(text, i, isSpace)); next == '"' || next == '/' {
			last = i - len("include")
		}
	}
}
