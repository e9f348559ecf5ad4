package render

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/coverage"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

//go:embed coverage.html
var coveragePage string

// The page's script builds the grid from these, since a table can have 50,000 cells.
type (
	pageCell struct {
		Title string `json:"t"`
		Look  string `json:"l"`
		Types string `json:"y,omitempty"` // of an intrinsic
		// Sections holds titles and texts by turns, as places in the page's Texts.
		Sections []int `json:"s"`
	}
	pageRow struct {
		Name  string      `json:"name"`
		Cells []*pageCell `json:"cells"`
	}
	pageGroup struct {
		Name coverage.Group `json:"name"`
		Grid bool           `json:"grid"`
		Rows []pageRow      `json:"rows"`
	}
	page struct {
		Title  string        `json:"-"`
		Flags  string        `json:"-"`
		Caveat string        `json:"-"`
		Looks  []look        `json:"looks"`
		Types  []irtype.Type `json:"types"`
		Groups []pageGroup   `json:"groups"`
		Texts  []string      `json:"texts"`

		table  *coverage.Table
		places map[string]int
	}
)

// CoverageHTML writes a table as one page that needs no other file.
func CoverageHTML(w io.Writer, t *coverage.Table) error {
	p := &page{Title: t.Backend, Flags: t.Subtarget.String(), Caveat: caveat(t), Looks: looks, Types: t.Types, table: t, places: map[string]int{}}
	p.Groups = lists.Map(groupBy(t.Cells, groupOf), func(group bucket[coverage.Group, *coverage.Cell]) pageGroup {
		grid := isGeneric(group.Items[0])
		return pageGroup{group.Key, grid, lists.Map(groupBy(group.Items, rowOf), func(row bucket[string, *coverage.Cell]) pageRow {
			if grid {
				row.Items = inColumns(row.Items, t.Types)
			}
			return pageRow{row.Key, lists.Map(row.Items, p.cell)}
		})}
	})
	return template.Must(template.New("").Parse(coveragePage)).Execute(w, p)
}

func (p *page) cell(c *coverage.Cell) *pageCell {
	if c == nil {
		return nil
	}
	shown := &pageCell{Title: c.Name(), Look: lookOf(c).Class, Sections: []int{}}
	if !isGeneric(c) {
		shown.Types = irtype.Join(c.Types)
	}
	section := func(title string, lines ...string) {
		if text := strings.TrimSpace(strings.Join(lines, "\n")); text != "" {
			shown.Sections = append(shown.Sections, p.place(title), p.place(text))
		}
	}
	section("llc", c.Unsettled, c.Message, c.File)
	if c.Answer != nil {
		section("select", paragraph(c.Answer)...)
	}
	if c.Status == coverage.MissingFeature {
		section("Needs", lack(c))
	}
	section("Assumes", c.Assumptions...)
	const most = 4
	var patterns []string
	for _, pattern := range c.Patterns[:min(most, len(c.Patterns))] {
		use := p.table.Use(pattern)
		patterns = append(patterns, strings.TrimSpace(use.Record.Statement().Brief()+"  "+strings.Join(use.Requirements(), ", ")),
			use.Source.Brief(), "=> "+use.Result.Brief())
	}
	if len(c.Patterns) > most {
		patterns = append(patterns, fmt.Sprintf("and %d more", len(c.Patterns)-most))
	}
	section("Patterns", patterns...)
	section("C++ that names it", strings.ReplaceAll(strings.Join(lists.Map(c.Mentions[:min(most, len(c.Mentions))], mentionRow), "\n"), "\t", "\n  "))
	if len(c.Patterns) == 0 || c.Message != "" {
		section("IR", p.table.IR(c))
	}
	return shown
}

// place returns that of a text in Texts, which has each once.
func (p *page) place(text string) int {
	if _, seen := p.places[text]; !seen {
		p.places[text], p.Texts = len(p.Texts), append(p.Texts, text)
	}
	return p.places[text]
}
