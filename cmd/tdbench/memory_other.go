//go:build !unix

package main

import (
	"math"
	"os"
)

// peakBytes is unknown here, because the process state does not carry it.
func peakBytes(*os.ProcessState) float64 { return math.NaN() }
