package records

import (
	"cmp"
	"strings"
)

// CompareNamesBytewise orders records by the bytes of their names.
func CompareNamesBytewise(a, b *Record) int { return strings.Compare(a.Name(), b.Name()) }

// CompareNames orders records by name, with runs of digits compared as numbers.
func CompareNames(a, b *Record) int {
	if a.Anonymous() && b.Anonymous() {
		return cmp.Compare(a.number, b.number)
	}
	left, right := a.Name(), b.Name()
	for left != "" && right != "" {
		l, r := leadingRun(left), leadingRun(right)
		order := strings.Compare(l, r)
		switch numericLeft, numericRight := isDigit(l[0]), isDigit(r[0]); {
		case numericLeft && numericRight:
			l, r := strings.TrimLeft(l, "0"), strings.TrimLeft(r, "0")
			order = cmp.Or(cmp.Compare(len(l), len(r)), strings.Compare(l, r))
		case numericLeft:
			order = -1
		case numericRight:
			order = 1
		}
		if order != 0 {
			return order
		}
		left, right = left[len(l):], right[len(r):]
	}
	return cmp.Or(cmp.Compare(len(left), len(right)), CompareNamesBytewise(a, b))
}

func isDigit(c byte) bool { return c-'0' < 10 }

// leadingRun returns the digits, or the other characters, that name starts with.
func leadingRun(name string) string {
	end := 1
	for end < len(name) && isDigit(name[end]) == isDigit(name[0]) {
		end++
	}
	return name[:end]
}
