package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/gisel"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

func giselSkipped() Check {
	return Check{Codes: []diag.Code{diag.GISelSkipped}, Run: checkGISelSkipped}
}

// A skipCause is one cause with the patterns that it keeps from GlobalISel.
type skipCause struct {
	first    gisel.Obstacle
	records  []*records.Record // one for each pattern
	unlocked int               // the patterns that have no other cause
	fatal    *gisel.Obstacle   // what fails the run once the cause is gone, or nil
}

func checkGISelSkipped(p *Pass) {
	if !gisel.Available(p.Target) {
		return
	}
	importer := gisel.New(p.Target)
	var causes []*skipCause
	byCause := map[gisel.Cause]*skipCause{}
	for pattern := range p.Patterns() {
		verdict := importer.Judge(pattern)
		for _, o := range verdict.Obstacles {
			if o.Kind == gisel.Ignored || p.ignores.silence(skipSite(pattern, o), pattern.Record) {
				continue
			}
			if byCause[o.Cause] == nil {
				byCause[o.Cause] = &skipCause{first: o}
				causes = append(causes, byCause[o.Cause])
			}
			c := byCause[o.Cause]
			c.records = append(c.records, pattern.Record)
			if len(verdict.Obstacles) == 1 && verdict.Fatal == nil {
				c.unlocked++
			} else if len(verdict.Obstacles) == 1 {
				c.fatal = cmp.Or(c.fatal, verdict.Fatal)
			}
		}
	}
	slices.SortStableFunc(causes, func(a, b *skipCause) int {
		return cmp.Or(len(b.records)-len(a.records), b.unlocked-a.unlocked)
	})
	for i, c := range causes {
		d := c.diagnostic(p, importer)
		d.Rank = i + 1
		for _, r := range slices.Compact(c.records) {
			p.Report(r, d)
		}
	}
}

// skipSite stands for the warning that one pattern would have by itself, so that a comment on it takes it out of the count.
func skipSite(pattern *infer.Pattern, o gisel.Obstacle) *diag.Diagnostic {
	return &diag.Diagnostic{Code: diag.GISelSkipped, Span: cmp.Or(o.Node.OwnSpan(), pattern.Record.Head())}
}

func (c *skipCause) diagnostic(p *Pass, importer *gisel.Importer) *diag.Diagnostic {
	span := cmp.Or(c.first.Node.OwnSpan(), c.records[0].Head())
	if subject := c.first.Subject; c.first.Definable() && subject.Span().File != p.Target.FragmentHeader {
		span = subject.Head()
	}
	d := diag.New(diag.GISelSkipped, span, "GlobalISel skips %s: %s", prose.Count(len(c.records), "pattern"), c.first.Cause)
	d.Help = importer.Remedy(c.first)
	switch {
	case c.unlocked == 0:
		d.Help += "; this alone unlocks none, as there are other causes"
	case c.first.Definable():
		d.Help += "; this alone unlocks " + prose.Count(c.unlocked, "pattern")
	default:
		d.Help += fmt.Sprintf("; it is the only known cause for %d", c.unlocked)
	}
	if c.fatal != nil && c.first.Definable() {
		d.Notef(cmp.Or(c.fatal.Node.OwnSpan(), span), "mend this too, or the build will then fail: %s", c.fatal.Cause)
	}
	return d
}
