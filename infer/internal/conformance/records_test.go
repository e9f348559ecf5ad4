package conformance

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestAPanicInADumpReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); !strings.Contains(fmt.Sprint(cause), "no dump") {
			t.Errorf("recovered %v", cause)
		}
	}()
	_, _ = digestOutput(func(io.Writer) error { panic("no dump") })
}
