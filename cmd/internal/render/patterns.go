package render

import (
	"bufio"
	"fmt"
	"iter"
	"strings"

	"github.com/tdinfer/tdinfer/infer"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// PatternsTblgen writes patterns as the comments of `llvm-tblgen -gen-dag-isel` show them.
func PatternsTblgen(w *bufio.Writer, patterns iter.Seq[*infer.Pattern]) error {
	for p := range patterns {
		_, err := fmt.Fprintf(w, "Src: %s - Complexity = %d\nDst: %s\n", Escape(p.Source.String()), p.Complexity(), Escape(p.Result.String()))
		if err != nil {
			return err
		}
	}
	return nil
}

// PatternsText writes patterns for people, each under its place and conditions.
func PatternsText(w *bufio.Writer, patterns iter.Seq[*infer.Pattern]) error {
	for p := range patterns {
		title := p.Record.Name()
		if p.Record.Anonymous() {
			title = "pattern"
		}
		if p.Mode != "" {
			title += ", in mode " + p.Mode
		}
		if predicates := p.Predicates(); len(predicates) > 0 {
			title += ", if " + strings.Join(lists.Map(predicates, (*records.Record).Name), " and ")
		}
		_, err := fmt.Fprintf(w, "%s%s\n    %s\n => %s\n", place(p.Record.Statement()), Escape(title), Escape(p.Source.Brief()), Escape(p.Result.Brief()))
		if err != nil {
			return err
		}
	}
	return nil
}

type jsonPattern struct {
	Record string `json:"record"`
	jsonPlace
	Alternative int      `json:"alternative"`
	Mode        string   `json:"mode"`
	Predicates  []string `json:"predicates"`
	Complexity  int      `json:"complexity"`
	Source      jsonNode `json:"source"`
	Result      jsonNode `json:"result"`
}

type jsonNode struct {
	Op        string     `json:"op"`
	Name      string     `json:"name,omitempty"`
	Types     []string   `json:"types"`
	Fragments []string   `json:"fragments,omitempty"`
	Transform string     `json:"transform,omitempty"`
	Operands  []jsonNode `json:"operands,omitempty"`
}

// PatternsJSON writes `{"patterns": [...]}`, one pattern at a time, since there may be very many.
func PatternsJSON(w *bufio.Writer, patterns iter.Seq[*infer.Pattern]) error {
	w.WriteString("{\"patterns\": [\n") // an error stays in w, and fails the next write too
	encoder, separator := newEncoder(w, ""), " "
	for p := range patterns {
		w.WriteString(separator)
		separator = ","
		err := encoder.Encode(jsonPattern{
			Record:      p.Record.Name(),
			jsonPlace:   toPlace(p.Record.Statement()),
			Alternative: p.Alternative,
			Mode:        p.Mode,
			Predicates:  lists.Map(p.Predicates(), (*records.Record).Name),
			Complexity:  p.Complexity(),
			Source:      toNode(p.Source),
			Result:      toNode(p.Result),
		})
		if err != nil {
			return err
		}
	}
	_, err := w.WriteString("]}\n")
	return err
}

func toNode(n *infer.Node) jsonNode {
	node := jsonNode{
		Op:        n.Label(),
		Name:      n.Name,
		Types:     append([]string{}, n.Types...),
		Fragments: lists.Map(n.Predicates, (*records.Record).Name),
		Operands:  lists.Map(n.Operands, toNode),
	}
	if n.Transform != nil {
		node.Transform = n.Transform.Name()
	}
	return node
}
