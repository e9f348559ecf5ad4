package tdparse

import (
	"slices"
	"sync"

	"github.com/tdinfer/tdinfer/tdparse/source"
)

// maxVariants bounds how many readings of one file, under different macros, a Cache keeps.
const maxVariants = 8

// A Cache keeps the work done on the current version of each file, for later loads.
// The zero Cache is ready for use, also by several goroutines.
type Cache struct {
	mu       sync.Mutex
	versions map[string]*version
	grammars sync.Pool
}

// takeGrammar returns a grammar that serves p.
func (c *Cache) takeGrammar(p *parser) *grammar {
	g, kept := c.grammars.Get().(*grammar)
	if !kept {
		g = newGrammar()
	}
	g.parser = p
	return g
}

// A version is what is known about one text of a file.
type version struct {
	file     *source.File
	lastMark int

	mu       sync.Mutex
	marks    map[int]int // results of nextMark
	variants []variant
}

// A variant is the tree that a file gives when the preprocessor skips this text.
type variant struct {
	skipped []skippedText
	tree    *Tree
}

func (c *Cache) version(file *source.File) *version {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := c.versions[file.Path]
	if v == nil || v.file != file {
		if c.versions == nil {
			c.versions = map[string]*version{}
		}
		v = &version{file: file, lastMark: lastMark(file.Text), marks: map[int]int{}}
		c.versions[file.Path] = v
	}
	return v
}

// next returns the offset of the first directive or include from an offset on, or the file's end.
func (v *version) next(from int) int {
	v.mu.Lock()
	defer v.mu.Unlock()
	mark, ok := v.marks[from]
	if !ok {
		mark = nextMark(v.file.Text, from, v.lastMark)
		v.marks[from] = mark
	}
	return mark
}

// tree returns the kept tree for this skipped text, or else the result of parse.
func (v *version) tree(skipped []skippedText, parse func() *Tree) *Tree {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, kept := range v.variants {
		if slices.Equal(kept.skipped, skipped) {
			return kept.tree
		}
	}
	tree := parse()
	if !tree.spliced {
		if len(v.variants) == maxVariants {
			v.variants = slices.Delete(v.variants, 0, 1)
		}
		v.variants = append(v.variants, variant{skipped, tree})
	}
	return tree
}
