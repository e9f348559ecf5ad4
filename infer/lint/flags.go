package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/prose"
)

// Flags holds what follows each -W, in order: "all", a code, or "no-" and a code.
type Flags []string

// On reports whether a code is reported. The last flag that names it decides, wherever -Wall stands.
func (f Flags) On(code diag.Code) bool {
	for _, flag := range slices.Backward(f) {
		if name, off := strings.CutPrefix(flag, "no-"); name == string(code) {
			return !off
		}
	}
	on := code.Kind().On
	return on == diag.ByDefault || on == diag.WithAll && f.all()
}

func (f Flags) all() bool { return slices.Contains(f, "all") }

// Validate returns an error for the first flag that names no warning.
func (f Flags) Validate() error {
	for _, flag := range f {
		if flag == "all" {
			continue
		}
		if err := validateCode(strings.TrimPrefix(flag, "no-")); err != nil {
			return err
		}
	}
	return nil
}

func validateCode(name string) error {
	var warnings []string
	for _, kind := range diag.Kinds() {
		switch {
		case kind.Severity == diag.Warning:
			warnings = append(warnings, string(kind.Code))
		case string(kind.Code) == name:
			return fmt.Errorf("%s is an error, and only warnings can be turned on or off", name)
		}
	}
	if slices.Contains(warnings, name) {
		return nil
	}
	if near := diag.Similar(name, slices.Values(warnings)); len(near) > 0 {
		return fmt.Errorf("no warning is named %q; did you mean %s?", name, near[0])
	}
	return fmt.Errorf("no warning is named %q; there are %s", name, prose.Series(warnings, len(warnings), len(warnings), "and"))
}
