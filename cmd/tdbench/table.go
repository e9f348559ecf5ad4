package main

import (
	"fmt"
	"math"
	"strings"
)

type row struct {
	name                      string
	ours, theirs, recordsOnly cost
}

// table gives each pair as tdinfer / llvm-tblgen, and ends with the geometric mean of each ratio.
func table(rows []row) string {
	var out strings.Builder
	out.WriteString("| Input | Wall, s | Faster | CPU, s | Faster | Peak, MiB | Share | `--null-backend`, s | Faster |\n")
	out.WriteString("| --- | --: | --: | --: | --: | --: | --: | --: | --: |\n")
	means := [4]float64{1, 1, 1, 1}
	for _, r := range rows {
		ratios := [4]float64{r.theirs.wall / r.ours.wall, r.theirs.cpu / r.ours.cpu, r.ours.memory / r.theirs.memory, r.recordsOnly.wall / r.ours.wall}
		fmt.Fprintf(&out, "| %s | %.3f / %.2f | %.1fx | %.2f / %.2f | %.1fx | %.0f / %.0f | %.2f | %.2f | %.1fx |\n", r.name,
			r.ours.wall, r.theirs.wall, ratios[0], r.ours.cpu, r.theirs.cpu, ratios[1],
			r.ours.memory, r.theirs.memory, ratios[2], r.recordsOnly.wall, ratios[3])
		for i, ratio := range ratios {
			means[i] *= math.Pow(ratio, 1/float64(len(rows)))
		}
	}
	fmt.Fprintf(&out, "| Geometric mean | | %.1fx | | %.1fx | | %.2f | | %.1fx |\n", means[0], means[1], means[2], means[3])
	return out.String()
}
