package searchpath

import (
	"slices"
	"strings"
	"testing"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// FuzzDatabase holds that other entries, whatever they say, either are an error or leave a root's own as it is.
func FuzzDatabase(f *testing.F) {
	const own = "--- !FileInfo:\n  filepath: \"/src/Toy.td\"\n  includes: \"/src/include;gen\"\n"
	f.Add(own)
	f.Add("--- !FileInfo:\r\n  filepath: 'a b/Other.td'\r\n  includes: ;/a;;b\r\n...\n# Toy.td\n")
	f.Add("---\nfilepath: &a Toy.td\nincludes: *a\n<<: {x: [1, 2]}\n---\nincludes: |\n  Toy.td\n")
	f.Fuzz(func(t *testing.T, others string) {
		files := new(source.Store)
		files.SetOverlay(databaseName, own+"---\n"+others+"\n"+own)
		for _, base := range []string{"Toy.td", ""} {
			entries, err := readDatabase(files, databaseName, base)
			if err != nil {
				if !strings.HasPrefix(err.Error(), databaseName) {
					t.Errorf("%v does not name the file", err)
				}
				continue
			}
			want := []string{resolve("/build", "/src/include"), resolve("/build", "gen")}
			if len(entries) < 2 || entries[0] != entries[len(entries)-1] || !slices.Equal(entries[0].listed("/build"), want) {
				t.Errorf("for %q, the entries are %q", base, entries)
			}
			for _, entry := range entries {
				entry.dirs("/build")
			}
		}
	})
}
