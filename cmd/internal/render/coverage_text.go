package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/tdinfer/tdinfer/infer/selection/coverage"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/tdparse/lists"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// What text shows of a table, unless all is asked for.
const (
	pageWidth    = 80
	shownEntries = 12 // of a list
	shownWords   = 16 // of an entry
)

// A coverageText is a table being written for people.
type coverageText struct {
	Text
	strings.Builder
	table *coverage.Table
	all   bool
}

// Coverage shows a table: first what does not compile, then the holes, and last the counts.
func (t Text) Coverage(table *coverage.Table, all bool) string {
	w := &coverageText{Text: t, table: table, all: all}
	w.wrap("", "  ", strings.Fields(fmt.Sprintf("%s, for %s", table.Backend, table.Subtarget)))
	with := func(l look) []*coverage.Cell {
		return lists.Filter(table.Cells, func(c *coverage.Cell) bool { return lookOf(c) == l })
	}
	w.failures(with(lookFailed))
	if table.Settled {
		unsettled := lists.Filter(table.Cells, func(c *coverage.Cell) bool { return c.Unsettled != "" })
		w.byReason("not settled by llc", unsettled, func(c *coverage.Cell) string { return c.Unsettled })
	} else {
		w.holes(with(lookHole))
	}
	w.byReason("in need of a feature", with(lookFeature), lack)
	w.grid()
	w.counts()
	if text := caveat(table); text != "" {
		w.WriteString("\n")
		w.wrap("", "", strings.Fields(text))
	}
	return w.String()
}

// width returns that of the page, which a narrow terminal cuts down.
func (w *coverageText) width() int {
	const narrowest = 40
	return min(pageWidth, max(narrowest, cmp.Or(w.Columns, pageWidth)))
}

// wrap writes words in lines that start with first, and then with rest.
func (w *coverageText) wrap(first, rest string, words []string) {
	line, empty := first, true
	for _, word := range lists.Map(words, Escape) {
		if !empty && len(line)+1+len(word) > w.width() {
			fmt.Fprintln(w, line)
			line, empty = rest, true
		}
		if !empty {
			line += " "
		}
		line, empty = line+word, false
	}
	fmt.Fprintln(w, line)
}

func (w *coverageText) heading(text string) { fmt.Fprintf(w, "\n%s\n", w.paint(text, color.Bold)) }

// series puts commas between some names, and cuts them short.
func (w *coverageText) series(names []string, most int) []string {
	if !w.all && len(names) > most+1 {
		names = append(names[:most:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Split(strings.Join(names, ",\x00"), "\x00")
}

// entries writes the buckets with the most cells first.
func (w *coverageText) entries(buckets []bucket[string, *coverage.Cell], most int, write func(string, []*coverage.Cell)) {
	slices.SortStableFunc(buckets, func(a, b bucket[string, *coverage.Cell]) int { return len(b.Items) - len(a.Items) })
	for i, each := range buckets {
		if i == most && !w.all && len(buckets) > most+1 {
			fmt.Fprintf(w, "  ... and %d more; --all shows them\n", len(buckets)-most)
			break
		}
		write(each.Key, each.Items)
	}
}

func (w *coverageText) failures(cells []*coverage.Cell) {
	if len(cells) == 0 {
		if w.table.Settled {
			w.heading("llc found no failure.")
		}
		return
	}
	w.heading("llc cannot compile " + prose.Count(len(cells), "cell") + ":")
	w.entries(groupBy(cells, func(c *coverage.Cell) string { return c.Message }), 2*shownEntries, func(message string, same []*coverage.Cell) {
		w.wrap("  ", "      ", strings.Fields(message))
		w.wrap("    in ", "       ", w.series(lists.Map(same, (*coverage.Cell).Name), shownWords/2))
		if help := same[0].Answer.Help; help != "" && same[0].LLC == coverage.CannotSelect {
			w.wrap("    help: ", "          ", strings.Fields(help))
		}
		fmt.Fprintf(w, "    %s\n", Escape(same[0].File))
	})
}

// holes lists together the operations that have holes at the same types.
func (w *coverageText) holes(cells []*coverage.Cell) {
	if len(cells) == 0 {
		return
	}
	w.heading(prose.Count(len(cells), "hole") + ", with no pattern and no mention in C++:")
	types := map[string]string{}
	for _, row := range groupBy(cells, rowOf) {
		types[row.Key] = "intrinsics"
		if isGeneric(row.Items[0]) {
			types[row.Key] = irtype.Join(lists.Map(row.Items, func(c *coverage.Cell) irtype.Type { _, column := c.Place(); return column }))
		}
	}
	w.entries(groupBy(cells, func(c *coverage.Cell) string { return types[rowOf(c)] }), shownEntries, func(columns string, same []*coverage.Cell) {
		w.wrap("  ", "  ", w.series(strings.Split(columns+":", ", "), 4*shownWords))
		w.wrap("    ", "    ", w.series(lists.Distinct(lists.Map(same, rowOf)), shownWords))
	})
}

func (w *coverageText) byReason(title string, cells []*coverage.Cell, reason func(*coverage.Cell) string) {
	if len(cells) == 0 {
		return
	}
	w.heading(prose.Count(len(cells), "cell") + " " + title + ":")
	w.entries(groupBy(cells, reason), shownEntries/2, func(why string, same []*coverage.Cell) {
		names := w.series(lists.Distinct(lists.Map(same, func(c *coverage.Cell) string { return c.Operation })), 3)
		w.wrap(fmt.Sprintf("%7d  ", len(same)), "           ", append(strings.Fields(why+":"), names...))
	})
}

// grid shows the generic operations by type, with those that look alike in one row. Types that do not fit start another grid.
func (w *coverageText) grid() {
	widest := w.width() - 28
	var pages [][]irtype.Type
	width := widest
	for _, t := range w.table.Types {
		if width += 1 + len(t); width > widest {
			pages, width = append(pages, nil), 1+len(t)
		}
		pages[len(pages)-1] = append(pages[len(pages)-1], t)
	}
	if len(pages) > 1 && !w.all {
		w.WriteString("\n")
		w.wrap("", "", strings.Fields(fmt.Sprintf("The grid has %d types; --format html shows it, and so does --all.", len(w.table.Types))))
		return
	}
	rows := groupBy(lists.Filter(w.table.Cells, isGeneric), rowOf)
	for _, columns := range pages {
		header := " " + strings.ReplaceAll(irtype.Join(columns), ",", "")
		marks := func(row bucket[string, *coverage.Cell]) (text string) {
			for i, c := range inColumns(row.Items, columns) {
				mark := ""
				if c != nil {
					mark = lookOf(c).Mark
				}
				text += fmt.Sprintf(" %*s", len(columns[i]), mark)
			}
			return text
		}
		for _, group := range groupBy(rows, func(row bucket[string, *coverage.Cell]) coverage.Group { return row.Items[0].Group }) {
			alike := groupBy(lists.Filter(group.Items, func(row bucket[string, *coverage.Cell]) bool { return strings.TrimSpace(marks(row)) != "" }), marks)
			if len(alike) > 0 {
				w.heading(header + "  " + string(group.Key))
			}
			for _, same := range alike {
				names := lists.Map(same.Items, func(row bucket[string, *coverage.Cell]) string { return row.Key })
				w.wrap(same.Key+"  ", strings.Repeat(" ", len(header)+2), w.series(names, len(names)))
			}
		}
	}
}

func (w *coverageText) counts() {
	counts := map[look]int{}
	for _, c := range w.table.Cells {
		counts[lookOf(c)]++
	}
	w.heading(prose.Count(len(w.table.Cells), "cell") + ":")
	for _, l := range lists.Filter(looks, func(l look) bool { return counts[l] > 0 }) {
		fmt.Fprintf(w, "%7d  %s  %s\n", counts[l], l.Mark, l.Label)
	}
}
