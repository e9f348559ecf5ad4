// The built-in prelude: enough to describe a small backend where LLVM's headers are not installed.
//
// It follows LLVM 22. Whatever it defines has the name and the field values that it has there, so a
// backend moves to the real headers unchanged. Only the classes named Prelude... are its own.

include "tdinfer/Types.td"
include "tdinfer/Registers.td"
include "tdinfer/Instructions.td"
include "tdinfer/Nodes.td"
include "tdinfer/Fragments.td"
include "tdinfer/Intrinsics.td"
include "tdinfer/Machine.td"
