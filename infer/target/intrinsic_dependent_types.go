package target

import (
	"slices"
	"strings"

	"github.com/tdinfer/tdinfer/infer/selection/irtype"
	"github.com/tdinfer/tdinfer/records"
)

// derivation returns the class of LLVM's that says how a dependent type is derived, or "" for a plain match.
func derivation(llvmType *records.Record) string {
	for _, class := range slices.Backward(llvmType.Classes()) {
		if name := class.Name(); name == "LLVMMatchType" {
			break
		} else if strings.HasPrefix(name, "LLVM") {
			return name
		}
	}
	return ""
}

// fractions gives the share of the elements that each class of shorter vector keeps.
var fractions = map[string]int{
	"LLVMHalfElementsVectorType": 2, "LLVMOneThirdElementsVectorType": 3,
	"LLVMOneFifthElementsVectorType": 5, "LLVMOneSeventhElementsVectorType": 7,
}

// derive returns the type that a dependent type stands for, or Unknown if that cannot be told.
func (t *Target) derive(llvmType *records.Record, from irtype.Type) irtype.Type {
	class := derivation(llvmType)
	switch {
	case class == "" || from == irtype.Unknown:
		return from
	case class == "LLVMPointerTo" || class == "LLVMPointerToElt" || class == "LLVMAnyPointerToElt":
		return irtype.Pointer
	case class == "LLVMScalarOrSameVectorWidth" || class == "LLVMVectorSameWidth":
		if element := t.statedElement(llvmType); element != irtype.Unknown {
			return from.WithElement(element)
		}
	case class == "LLVMExtendedType":
		return resized(from, from.Element().Bits()*2)
	case class == "LLVMTruncatedType":
		return resized(from, from.Element().Bits()/2)
	case from.IsVector():
		return deriveFromVector(llvmType, class, from)
	}
	return irtype.Unknown
}

func deriveFromVector(llvmType *records.Record, class string, from irtype.Type) irtype.Type {
	bits, fraction := from.Element().Bits(), fractions[class]
	switch class {
	case "LLVMVectorElementType":
		return from.Element()
	case "LLVMVectorOfAnyPointersToElt", "LLVMVectorOfPointersToElt":
		return from.WithElement(irtype.Pointer)
	case "LLVMVectorOfBitcastsToInt":
		if bits > 0 {
			return from.WithElement(irtype.Integer(bits))
		}
	case "LLVMSubdivide2VectorType":
		return resized(from.WithCount(from.Count()*2), bits/2)
	case "LLVMSubdivide4VectorType":
		return resized(from.WithCount(from.Count()*4), bits/4)
	case "LLVMOneNthElementsVectorType":
		fraction = encodedArgument(llvmType)
	}
	if fraction <= 0 || from.Count()%fraction != 0 {
		return irtype.Unknown
	}
	return from.WithCount(from.Count() / fraction)
}

// resized returns a type whose elements have another width, or Unknown if there is none.
func resized(t irtype.Type, bits int) irtype.Type {
	element := irtype.Integer(bits)
	if t.Element().IsFloat() {
		element = "f" + element[1:]
	}
	if !element.IsNumeric() {
		return irtype.Unknown
	}
	return t.WithElement(element)
}

// encodedArgument returns the second template argument of a dependent type. From LLVM 17 a record
// keeps it only in its encoding, after the kind of match and the number of the overload.
func encodedArgument(llvmType *records.Record) int {
	const position = 2
	if encoding := llvmType.List("Sig"); len(encoding) > position {
		n, _ := records.AsInt(encoding[position])
		return int(n)
	}
	return -1
}

// statedElement returns the element type that LLVMScalarOrSameVectorWidth was given.
func (t *Target) statedElement(llvmType *records.Record) irtype.Type {
	if vt := llvmType.Def("ElTy"); vt != nil {
		return irtype.Type(vt.Name())
	}
	codes := t.typeCodes()
	at := slices.IndexFunc(codes, func(code *records.Record) bool {
		n, _ := code.Int("Number")
		return int(n) == encodedArgument(llvmType) && len(code.Defs("VTs")) > 0
	})
	if at < 0 {
		return irtype.Unknown
	}
	return irtype.Type(codes[at].Defs("VTs")[0].Name())
}
