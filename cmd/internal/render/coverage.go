package render

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/coverage"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A look is how a cell is shown: by what llc made of it or, if that is not known, by its status.
type look struct{ Class, Mark, Label string }

var (
	lookFailed   = look{"failed", "X", "does not compile"}
	lookHole     = look{"hole", "?", "hole"}
	lookRefused  = look{"refused", "-", "refused by the backend"}
	lookCxx      = look{"cxx", "c", "left to C++"}
	lookFeature  = look{"feature", "f", "lacks a feature"}
	lookCompiles = look{"compiles", "+", "no pattern, but compiles"}
	lookPattern  = look{"pattern", "#", "pattern"}

	looks = []look{lookFailed, lookHole, lookRefused, lookCxx, lookFeature, lookCompiles, lookPattern}
)

func lookOf(c *coverage.Cell) look {
	switch {
	case c.Failed():
		return lookFailed
	case c.Unsettled == coverage.Refused:
		return lookRefused
	case c.Status == coverage.Pattern:
		return lookPattern
	case c.LLC == coverage.Compiles:
		return lookCompiles
	case c.Status == coverage.MissingFeature:
		return lookFeature
	case c.Status == coverage.InCxx:
		return lookCxx
	}
	return lookHole
}

// A bucket is the items that share a key.
type bucket[K comparable, T any] struct {
	Key   K
	Items []T
}

// groupBy keeps the order in which the keys first appear.
func groupBy[K comparable, T any](items []T, key func(T) K) (buckets []bucket[K, T]) {
	at := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := at[k]; !seen {
			at[k], buckets = len(buckets), append(buckets, bucket[K, T]{Key: k})
		}
		buckets[at[k]].Items = append(buckets[at[k]].Items, item)
	}
	return buckets
}

func groupOf(c *coverage.Cell) coverage.Group { return c.Group }
func isGeneric(c *coverage.Cell) bool         { return c.Group != coverage.Intrinsics }

func rowOf(c *coverage.Cell) string {
	if !isGeneric(c) {
		return c.Operation
	}
	row, _ := c.Place()
	return row
}

// inColumns lays the cells of a row out by type, with nil where it has none.
func inColumns(row []*coverage.Cell, columns []irtype.Type) []*coverage.Cell {
	byType := map[irtype.Type]*coverage.Cell{}
	for _, c := range row {
		_, column := c.Place()
		byType[column] = c
	}
	return lists.Map(columns, func(t irtype.Type) *coverage.Cell { return byType[t] })
}

// lack says what a cell's subtarget lacks.
func lack(c *coverage.Cell) string {
	if len(c.Features) == 0 {
		return "another triple or CPU"
	}
	return "+" + strings.Join(c.Features, ",+")
}

// caveat says what a table cannot show, or nothing.
func caveat(t *coverage.Table) string {
	switch {
	case t.Settled:
		return ""
	case t.HasSources():
		return "A hole may be handled in C++, by LLVM or by the backend. --llc PATH settles it."
	}
	return "There is no C++ beside the backend, and a hole may be handled in C++. --llc PATH settles it."
}

type jsonCell struct {
	Operation string           `json:"operation"`
	Types     []irtype.Type    `json:"types"`
	Status    coverage.Status  `json:"status"`
	Features  []string         `json:"features,omitempty"`
	Assumes   []string         `json:"assumes,omitempty"`
	LLC       coverage.Outcome `json:"llc,omitempty"`
	Message   string           `json:"message,omitempty"`
	Unsettled string           `json:"unsettled,omitempty"`
	File      string           `json:"file,omitempty"`
}

// CoverageJSON writes `{"cells": [...]}`, with a cell on each line.
func CoverageJSON(w io.Writer, t *coverage.Table) error {
	var line strings.Builder
	encoder, separator := newEncoder(&line, ""), ""
	_, err := io.WriteString(w, `{"cells": [`)
	for _, c := range t.Cells {
		line.Reset()
		err = cmp.Or(err, encoder.Encode(jsonCell{c.Operation, append([]irtype.Type{}, c.Types...), c.Status, c.Features, c.Assumptions, c.LLC, c.Message, c.Unsettled, c.File}))
		io.WriteString(w, separator+"\n  "+strings.TrimSuffix(line.String(), "\n")) // an error would recur below
		separator = ","
	}
	_, last := io.WriteString(w, "\n]}\n")
	return cmp.Or(err, last)
}

var (
	// litKeyword matches what lit obeys, wherever in a line it stands.
	litKeyword = regexp.MustCompile(`(RUN|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|ALLOW_RETRIES)(:)|(END)(\.)`)
	plainWord  = regexp.MustCompile(`^[\w=+,.-]*$`)
)

// LitTest returns the test of a cell that failed. It passes once llc compiles it.
func LitTest(t *coverage.Table, c *coverage.Cell) string {
	flags := lists.Map(t.Flags, func(flag string) string {
		if plainWord.MatchString(flag) {
			return flag
		}
		return "'" + strings.NewReplacer("'", `'"'"'`, "%", "%%").Replace(Escape(flag)) + "'"
	})
	var b strings.Builder
	fmt.Fprintf(&b, "; RUN: llc %s < %%s\n;\n", strings.Join(flags, " "))
	message := c.Message
	if c.Unsettled != "" {
		message += " (" + c.Unsettled + ")"
	}
	answer, _, _ := strings.Cut(answerText(c.Answer, false), "\n\n")
	for line := range strings.SplitSeq(fmt.Sprintf("%s: %s\n\n%s", c.Name(), Escape(message), strings.TrimSpace(answer)), "\n") {
		fmt.Fprintln(&b, strings.TrimSpace("; "+litKeyword.ReplaceAllString(line, "$1$3 $2$4")))
	}
	return b.String() + "\n" + t.IR(c)
}
