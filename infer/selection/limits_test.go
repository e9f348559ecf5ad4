package selection_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/irtype"
)

func TestAskAllStopsAtTheLimit(t *testing.T) {
	index := emptyBackend(t, 22)
	wide := []selection.Query{{Name: "add", Types: slices.Repeat([]irtype.Type{"i32"}, selection.MaxSteps/100)}}
	if _, err := index.AskAll(slices.Repeat(wide, 100)); err == nil || !strings.Contains(err.Error(), "limit of 500000 steps") {
		t.Errorf("got the error %v", err)
	}
	if answers, err := index.AskAll(slices.Repeat(wide, 2)); err != nil || len(answers) != 2 {
		t.Errorf("afterwards, got %d answers and the error %v", len(answers), err)
	}
}
