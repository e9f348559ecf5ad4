// A hardware mode, in the form that each release takes.
#ifdef MODE_PREDICATES
def Big : HwMode<[]>;
#else
#ifdef MODE_FEATURES_AND_PREDICATES
def Big : HwMode<"+big", []>;
#else
def Big : HwMode<"+big">;
#endif
#endif
