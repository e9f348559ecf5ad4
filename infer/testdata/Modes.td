// A second hardware mode for Toy.td, as each release spells it.
def IsWide : Predicate<"isWide()">;
#ifdef MODE_PREDICATES
def Wide : HwMode<[IsWide]>;
#else
#ifdef MODE_FEATURES_AND_PREDICATES
def Wide : HwMode<"+wide", [IsWide]>;
#else
def Wide : HwMode<"+wide">;
#endif
#endif
