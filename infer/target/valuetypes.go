package target

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdinfer/tdinfer/infer/target/faults"
	"github.com/tdinfer/tdinfer/infer/types"
	"github.com/tdinfer/tdinfer/records"
	"github.com/tdinfer/tdinfer/tdparse/diag"
	"github.com/tdinfer/tdinfer/tdparse/lists"
)

// A valueType is a ValueType record: one type, or one for each of some modes.
type valueType struct {
	entries types.Entries
	domain  types.Domain // with overloads expanded
}

// readTypes builds the universe, which needs the types of the register classes too.
func (t *Target) readTypes(found *faults.List, allLegal bool) bool {
	before := len(*found)
	all := t.Instances("ValueType")
	infos := t.readPlainTypes(all, found)
	if len(*found) > before {
		return false
	}
	for _, r := range all {
		if t.Traits(r).Any(IsModeSelect) {
			vt := &valueType{}
			for _, c := range t.choices(r, IsValueType, "value type", found) {
				vt.entries = append(vt.entries, types.Entry{Mode: c.mode, Types: t.valueTypes[c.object].entries[0].Types})
			}
			t.valueTypes[r] = vt
		}
	}
	legal := t.readClassTypes(found)
	if len(*found) > before {
		return false
	}
	held := legal.Union()
	for i, info := range infos {
		if allLegal && info.Bits != types.NoSize && !strings.HasSuffix(info.Name, "Any") && !strings.HasSuffix(info.Name, "PTR") {
			held.Add(types.Type(i))
		}
	}
	u := types.NewUniverse(infos, held)
	t.Types = u
	for _, vt := range t.valueTypes {
		vt.domain = u.Intern(u.Expand(vt.entries))
	}
	for _, class := range t.Classes {
		class.Domain = t.listDomain(class.Types)
	}
	t.I32, t.Other, t.IPTR = u.Plain(u.Named("i32")), u.Plain(u.Named("Other")), u.Plain(u.Named("iPTR"))
	pointers := types.Entries{{Types: u.Pointers(legal.In(types.DefaultMode))}}
	for _, e := range legal {
		if own := u.Pointers(e.Types); own != pointers[0].Types {
			pointers = append(pointers, types.Entry{Mode: e.Mode, Types: own})
		}
	}
	t.Pointer = u.Intern(pointers)
	return true
}

// listDomain returns the domain of a list of ValueType records.
func (t *Target) listDomain(list []*records.Record) types.Domain {
	var entries types.Entries
	for _, r := range list {
		entries = entries.Append(t.valueTypes[r].entries)
	}
	return t.Types.Intern(t.Types.Expand(entries))
}

// compareTypes orders ValueType records by their sequences of mode and type.
func (t *Target) compareTypes(a, b *records.Record) int {
	return slices.CompareFunc(t.valueTypes[a].entries, t.valueTypes[b].entries, func(x, y types.Entry) int {
		return cmp.Or(cmp.Compare(x.Mode, y.Mode), cmp.Compare(x.Types.Min(), y.Types.Min()))
	})
}

// identity is what tells types apart. Several records may name one type.
func (t *Target) identity(r *records.Record) string {
	if t.Release.TypesByName {
		return r.Text("LLVMName")
	}
	value, _ := r.Int("Value")
	return strconv.FormatInt(value, 10)
}

// readPlainTypes numbers the types and describes each from the first record that names it.
func (t *Target) readPlainTypes(all []*records.Record, found *faults.List) []types.Info {
	all = lists.Filter(all, func(r *records.Record) bool { return !t.Traits(r).Any(IsModeSelect) })
	var canonical []*records.Record
	numbers := map[string]types.Type{}
	for _, r := range all {
		if _, seen := numbers[t.identity(r)]; !seen {
			if len(canonical) == types.MaxTypes {
				found.Add(r, r.Head(), "a target may have at most %d value types", types.MaxTypes).Code = diag.Limit
				return nil
			}
			numbers[t.identity(r)] = 0
			canonical = append(canonical, r)
		}
	}
	if !t.Release.TypesByName {
		slices.SortStableFunc(canonical, func(a, b *records.Record) int {
			x, _ := a.Int("Value")
			y, _ := b.Int("Value")
			return cmp.Compare(x, y)
		})
	}
	for i, r := range canonical {
		numbers[t.identity(r)] = types.Type(i)
	}
	t.valueTypes = make(map[*records.Record]*valueType, len(all))
	for _, r := range all {
		t.valueTypes[r] = &valueType{entries: types.Entries{{Types: types.SetOf(numbers[t.identity(r)])}}}
	}
	infos := make([]types.Info, len(canonical))
	for i, r := range canonical {
		info, element := t.describeType(r)
		if vt := t.valueTypes[element]; vt != nil && info.Vector {
			info.Element = vt.entries[0].Types.Min()
		} else if info.Vector {
			found.Add(r, r.Head(), "the vector type %s has no element type", r.Name())
		}
		infos[i] = info
	}
	t.typeRecords = canonical
	return infos
}

// HasFixedSize reports whether llvm-tblgen can take the size of a type as a plain number.
func (t *Target) HasFixedSize(vt types.Type) bool {
	info := t.Types.Info(vt)
	return !info.ScalableSize && info.Bits != garbageBits
}

// TypeCount returns the number of distinct value types. They are numbered from 0.
func (t *Target) TypeCount() int { return len(t.typeRecords) }

// TypeRecord returns the record that defines a type, whose name a cast would use.
func (t *Target) TypeRecord(vt types.Type) *records.Record { return t.typeRecords[vt] }

func (t *Target) describeType(r *records.Record) (info types.Info, element *records.Record) {
	if t.Release.TypeFields {
		count, _ := r.Int("nElem")
		info = types.Info{
			Name: cmp.Or(r.Text("LLVMName"), r.Name()), Count: int(count),
			Integer: flag(r, "isInteger"), Float: flag(r, "isFP"), Vector: flag(r, "isVector"),
			Scalable: flag(r, "isVector") && flag(r, "isScalable"), Capability: flag(r, "isCheriCapability"),
		}
		element = r.Def("ElementType")
	} else {
		var elementName string
		info, elementName = describeByName(r.Name())
		element = t.Records.Def(elementName)
	}
	size, _ := r.Int("Size")
	info.Bits = int(size)
	if info.Name == "iPTR" {
		info.Bits, info.MeetsAll = t.Release.PointerBits, t.Release.PointerMeetsAll
	} else if t.Release.SizelessUntyped && (info.Name == "Other" || info.Name == "Untyped" || !t.besideClass(r.Span(), "ValueType")) {
		info.Bits = types.NoSize
	}
	info.ScalableSize = info.Scalable || flag(r, "isRISCVVecTuple") || info.Name == "aarch64svcount"
	return info, element
}

// flag reads a field that is a bit in some releases and an int in others.
func flag(r *records.Record, field string) bool {
	value, _ := r.Int(field)
	return value != 0
}

// describeByName reads a type's attributes from a name such as i32, v4f32 or nxv2i64.
func describeByName(name string) (info types.Info, element string) {
	printed := map[string]string{"OtherVT": "Other", "untyped": "Untyped", "FlagVT": "Glue", "MetadataVT": "Metadata"}
	info.Name, element = cmp.Or(printed[name], name), name
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(name, "nx"), "v"); ok {
		after := strings.TrimLeft(rest, "0123456789")
		if count, err := strconv.Atoi(rest[:len(rest)-len(after)]); err == nil {
			info.Vector, info.Scalable, info.Count, element = true, name[0] == 'n', count, after
		}
	}
	info.Integer = numbered(element, "i")
	info.Float = numbered(element, "f") || element == "bf16" || element == "ppcf128"
	return info, element
}

// numbered reports whether a name is the prefix followed by digits alone.
func numbered(name, prefix string) bool {
	digits, ok := strings.CutPrefix(name, prefix)
	return ok && digits != "" && strings.Trim(digits, "0123456789") == ""
}

// typeField returns the domain of the value type in a field.
func (t *Target) typeField(r *records.Record, field string, found *faults.List) types.Domain {
	vt := t.valueTypes[r.Def(field)]
	if vt == nil {
		found.InField(r, field, "%s must be a value type", field)
		return types.Unknown
	}
	return vt.domain
}
