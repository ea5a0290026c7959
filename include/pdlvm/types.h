#ifndef PDLVM_TYPES_H
#define PDLVM_TYPES_H
#include "core.h"
typedef int32_t pdlvm_type_kind;
enum {
    PDLVM_TYPE_INVALID,
    PDLVM_TYPE_OPAQUE,
    PDLVM_TYPE_INTEGER,
    PDLVM_TYPE_INDEX,
    PDLVM_TYPE_FUNCTION,
    PDLVM_TYPE_TUPLE
};
typedef int32_t pdlvm_signedness;
enum { PDLVM_SIGNLESS, PDLVM_SIGNED, PDLVM_UNSIGNED };
#endif
