package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tdinfer/tdinfer/tdparse/lists"
)

type command struct {
	args     []string
	mustFail bool
	mayFail  bool // status 1 is an answer too
}

// A cost is what one command took, in seconds and in megabytes.
type cost struct{ wall, cpu, memory float64 }

// measure runs the commands in turn, so that a busy moment hits all alike, and returns their medians.
func measure(commands []command, runs int) ([]cost, error) {
	samples := make([][]cost, len(commands))
	for range runs {
		for i, c := range commands {
			sample, err := c.run()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], sample)
		}
	}
	return lists.Map(samples, medianCost), nil
}

// run fails unless the command gives the expected verdict, since a wrong one may be quick.
func (c command) run() (cost, error) {
	process := exec.Command(c.args[0], c.args[1:]...)
	start := time.Now()
	err := process.Run()
	wall := time.Since(start)
	state, want := process.ProcessState, 0
	if c.mustFail || c.mayFail && state.ExitCode() == 1 {
		want = 1
	}
	if state == nil {
		return cost{}, err
	}
	if state.ExitCode() != want {
		return cost{}, fmt.Errorf("%s: %s, but want status %d", strings.Join(c.args, " "), state, want)
	}
	return cost{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakBytes(state) / (1 << 20)}, nil
}

func medianCost(samples []cost) cost {
	median := func(of func(cost) float64) float64 {
		values := lists.Map(samples, of)
		slices.Sort(values)
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return cost{
		wall:   median(func(c cost) float64 { return c.wall }),
		cpu:    median(func(c cost) float64 { return c.cpu }),
		memory: median(func(c cost) float64 { return c.memory }),
	}
}
