#include "bytecode/opcodes.h"

/* The short names that the rows use. */
enum {
    OP = KINDS_OP,
    VALUE = KINDS_VALUE,
    TYPE = KINDS_TYPE,
    ATTR = KINDS_ATTR,
    REGION = KINDS_REGION,
    OPS = KINDS_OPS,
    VALUES = KINDS_VALUES,
    TYPES = KINDS_TYPES,
    ATTRS = KINDS_ATTRS,
    SINGLE = KINDS_SINGLE,
    ANY_RANGE = KINDS_RANGE,
    ANY = KINDS_ANY,
    SAME = KINDS_SAME,
    ELEMENT = KINDS_ITS_ELEMENT,
    RANGE = KINDS_ITS_RANGE,

    PURE = BC_PURE,
    ENDS = BC_ENDS,
    MATCHES = BC_MATCHES,
    REWRITES = BC_REWRITES,
    REJECTS_NULL = BC_REJECTS_NULL,
    OPENS_LOOP = BC_OPENS_LOOP,
    CLOSES_LOOP = BC_CLOSES_LOOP,
    IN_LOOP = BC_IN_LOOP
};

/* clang-format off */
#define IN(kinds)       {FIELD_IN, (kinds)}
#define OUT(kinds)      {FIELD_OUT, (kinds)}
#define CONSTANT(kinds) {FIELD_CONSTANT, (kinds)}
#define NAME            {FIELD_CONSTANT, KINDS_NAME}
#define NATIVE          {FIELD_NATIVE, KINDS_NAME}
#define NUMBER          {FIELD_NUMBER, 0}
#define RULE            {FIELD_RULE, 0}
#define FUNCTION        {FIELD_FUNCTION, 0}
#define TARGET          {FIELD_TARGET, 0}
#define LIST            {FIELD_LIST, 0}
#define PAIRS           {FIELD_PAIRS, 0}
#define NO_FIELDS       {FIELD_END, 0}
#define IN_BRACES(...)  {__VA_ARGS__}
/* clang-format on */

const opcode_info bc_opcodes[BC_OPCODE_LIMIT] = {
#define OPCODE(name, mnemonic, number, flags, fields) \
    [number] = {mnemonic, flags, IN_BRACES fields},
#include "bytecode/opcodes.def"
};

bc_branch bc_branch_of(const uint32_t *words) {
    FOR_EACH_FIELD (cursor, words) {
        const uint32_t *target = words + cursor.at;
        if (cursor.spec->role == FIELD_TARGET)
            return cursor.spec[1].role == FIELD_PAIRS
                       ? (bc_branch){target[0], target[1], target + 2, cursor.spec[2].role}
                       : (bc_branch){.target = target[0]};
    }
    return (bc_branch){0};
}
