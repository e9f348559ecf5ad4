package lint

import (
	"fmt"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/infer/target"
)

// Unmatchable returns a function that says why no node that LLVM builds can match a pattern's source, or nothing.
func Unmatchable(t *target.Target) func(*infer.Pattern) string {
	c := matchChecker{Pass: &Pass{Target: t}}
	return func(p *infer.Pattern) string {
		if uses := c.plainAtImmArgs(p); uses != nil {
			return fmt.Sprintf("operand %d is an ImmArg, which only timm matches", uses[0].operand+1)
		}
		for n := range p.Source.All() {
			if problem := c.problemOf(n); problem != "" {
				return problem
			}
		}
		return ""
	}
}
