package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tdinfer/tdinfer/cmd/internal/render"
	"github.com/tdinfer/tdinfer/infer/selection"
	"github.com/tdinfer/tdinfer/infer/selection/query"
)

type selectCommand struct {
	File  string   `arg:"" help:"Any .td file of the backend."`
	Query []string `arg:"" optional:"" help:"A node or intrinsic, with types if you like: fp_to_fp16, 'fadd v4f32', llvm.ctpop.i32; or a tree: '(add (mul x, y), z)'."`
	From  []string `sep:"none" placeholder:"FILE" help:"Read the operations from a log or a .ll file; - is standard input. Give both, and the IR supplies the types."`
	subtargetFlags
	Format string `enum:"text,json" default:"text" help:"Output format: ${enum}."`
	All    bool   `help:"Show every pattern and line of C++ in text."`
}

// subtargetFlags are spelt as llc's are.
type subtargetFlags struct {
	Mcpu    string     `placeholder:"CPU" help:"The CPU to compile for."`
	Mattr   attributes `placeholder:"+A,-B" help:"Features to add to the CPU's, or to take away."`
	Mtriple string     `placeholder:"TRIPLE" help:"The triple, which gives the default CPU and the word size."`
}

// attributes is a flag that adds up, and whose value may start with a hyphen.
type attributes string

// Decode is called by kong.
func (a *attributes) Decode(c *kong.DecodeContext) error {
	value := c.Scan.Pop()
	if value.IsEOL() || strings.HasPrefix(value.String(), "--") {
		return errors.New("expected features, such as +a,-b")
	}
	*a = attributes(strings.Trim(string(*a)+","+value.String(), ","))
	return nil
}

// subtarget returns what the flags say, and fails if the backend has no such CPU or feature.
func (f *subtargetFlags) subtarget(index *selection.Index) (selection.Subtarget, error) {
	s := selection.Subtarget{Triple: f.Mtriple, CPU: f.Mcpu, Attributes: string(f.Mattr), Complete: f.Mtriple != ""}
	_, err := index.Resolve(s)
	return s, err
}

// Run fails unless it finds operations and each is selected or lowered.
func (c *selectCommand) Run(s *session) error {
	found, err := c.queries()
	if err != nil {
		return err
	}
	if len(found.Queries) == 0 {
		if _, err := s.root(c.File); err != nil {
			return err
		}
		return errors.Join(c.write(s, whyNoQuery(found), nil), errFaults)
	}
	backend, err := s.checkOne(c.File)
	if err != nil {
		return err
	}
	var verdict error
	if backend.Err() != nil {
		verdict = s.reportDiagnostics(backend)
	}
	index := selection.New(backend) // a backend with faults has one too, if its records define a target
	if index == nil {
		return verdict
	}
	chosen, err := c.subtarget(index)
	if err != nil {
		return err
	}
	for i, q := range found.Queries {
		found.Queries[i].Subtarget = q.Subtarget.Then(chosen)
	}
	answers, err := index.AskAll(found.Queries)
	if err != nil {
		return c.limitError(err)
	}
	if slices.ContainsFunc(answers, func(a *selection.Answer) bool { return a.Verdict != selection.Selectable && !a.Handled }) {
		verdict = errFaults
	}
	var remark string
	if found.Backend != "" && !index.HasName(found.Backend) {
		remark = fmt.Sprintf("the log comes from the %s backend, but these answers are for %s", found.Backend, backend.Types.Target().Name)
	}
	return cmp.Or(c.write(s, remark, answers), verdict)
}

func (c *selectCommand) queries() (query.Input, error) {
	if len(c.Query)+len(c.From) == 0 {
		return query.Input{}, errors.New("select needs a node or intrinsic to ask about, or --from with a log or a .ll file")
	}
	var texts []string
	for _, path := range c.From {
		text, err := readInput(path)
		if err != nil {
			return query.Input{}, err
		}
		texts = append(texts, text)
	}
	found, err := query.Read(strings.Join(texts, "\n"))
	if err != nil {
		return found, c.limitError(err)
	}
	if len(c.Query) > 0 {
		q, err := parseQuery(strings.Join(c.Query, " "))
		if err != nil {
			return found, err
		}
		found.Queries = append([]selection.Query{q}, found.Queries...)
	}
	return found, nil
}

func (c *selectCommand) limitError(limit error) error {
	return fmt.Errorf("cannot answer for %s: %w; pass only the failure or the function at fault, which llvm-extract can cut out",
		strings.Join(c.From, " and "), limit)
}

func parseQuery(text string) (selection.Query, error) {
	q, err := query.Parse(text)
	if err != nil {
		return q, fmt.Errorf("cannot read the query %.200q: %w; write NAME, 'NAME TYPE', 'TYPE NAME(TYPE, ...)' or a tree such as '(add (mul x, y), 1)'", text, err)
	}
	return q, nil
}

func readInput(path string) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		file, err = os.Open(path)
		if err != nil {
			return "", readError(err)
		}
		defer file.Close()
	}
	text, err := query.Text(file)
	if err != nil {
		return "", readError(fmt.Errorf("cannot read %s: %w", path, err))
	}
	return text, nil
}

func whyNoQuery(found query.Input) string {
	if found.Untranslated != "" {
		return fmt.Sprintf("GlobalISel was %s before it came to any pattern; see to the backend's CallLowering, "+
			"or fall back on SelectionDAG with -global-isel-abort=0", found.Untranslated)
	}
	const request = "pass the .ll file with --from; clang -S -emit-llvm and rustc --emit=llvm-ir write one"
	if found.Message == "" {
		return `the input names no operation: it has no "Cannot select" message, and no IR that computes anything; ` + request
	}
	return fmt.Sprintf("the log names no operation, since %q gives neither node nor type; %s", found.Message, request)
}

func (c *selectCommand) write(s *session, remark string, answers []*selection.Answer) error {
	if c.Format == "json" {
		return render.AnswersJSON(s.out, remark, answers)
	}
	_, err := s.out.WriteString(render.AnswersText(remark, answers, c.All))
	return err
}
