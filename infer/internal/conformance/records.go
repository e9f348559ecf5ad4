package conformance

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tdinfer/tdinfer/infer/check"
	"github.com/tdinfer/tdinfer/tdparse/parallel"
)

// CompareRecords compares the verdict and the records with those of --dump-json. It holds one
// record of a dump at a time, since a dump can take most of a gigabyte.
func (t Tblgen) CompareRecords(ctx context.Context, in Input) (Comparison, error) {
	b, err := check.Expand(in.Root, in.Options())
	if err != nil {
		return Comparison{}, err
	}
	theirs, err := digestOutput(func(w io.Writer) error { return t.Run(ctx, "--dump-json", in, w) })
	c, err := verdicts(err, b.Err())
	if err != nil || c.Theirs != nil || c.Ours != nil {
		return c, err
	}
	ours, err := digestOutput(func(w io.Writer) error { return b.Records.WriteJSON(w, nil) })
	c.Total, c.Missing, c.Extra = len(theirs), theirs.without(ours), ours.without(theirs)
	return c, err
}

// digests maps the content of each record to its name.
type digests map[[sha256.Size]byte]string

func (d digests) without(other digests) []string {
	var names []string
	for sum, name := range d {
		if _, ok := other[sum]; !ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func digestOutput(dump func(io.Writer) error) (digests, error) {
	r, w := io.Pipe()
	var writer parallel.Group
	defer writer.Wait()
	defer r.Close()
	writer.Go(func() {
		defer w.Close() // so that a panic ends the reading
		w.CloseWithError(dump(w))
	})
	found, err := digestDump(r)
	if err == nil {
		_, err = io.Copy(io.Discard, r) // the writer's verdict comes last
	}
	return found, err
}

// digestDump leaves out anonymous records other than patterns: which of them exist depends on
// when llvm-tblgen happens to evaluate what no record needs.
func digestDump(r io.Reader) (digests, error) {
	found := digests{}
	decoder := jsontext.NewDecoder(r)
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		if strings.HasPrefix(name, "!") {
			if err := decoder.SkipValue(); err != nil {
				return nil, err
			}
			continue
		}
		var fields map[string]jsontext.Value
		if err := json.UnmarshalDecode(decoder, &fields); err != nil {
			return nil, err
		}
		if fields["!anonymous"].Kind() == 'f' || bytes.Contains(fields["!superclasses"], []byte(`"Pattern"`)) {
			found[digest(fields)] = name
		}
	}
	return found, nil
}

// digest ignores locations, the numbers of anonymous records and the order of `field` declarations.
// Both programs print JSON in one canonical form, so equal values are equal bytes.
func digest(fields map[string]jsontext.Value) [sha256.Size]byte {
	delete(fields, "!locs")
	keyworded := bytes.Split(bytes.Trim(fields["!fields"], "[]"), []byte(","))
	slices.SortFunc(keyworded, bytes.Compare)
	fields["!fields"] = bytes.Join(keyworded, nil)
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		text = append(append(append(append(text, name...), 0), fields[name]...), 0)
	}
	return sha256.Sum256(anonymous.ReplaceAll(text, nil))
}
