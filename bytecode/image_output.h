/* What the writers of an image's sections share. */
#ifndef PDLVM_BYTECODE_IMAGE_OUTPUT_H
#define PDLVM_BYTECODE_IMAGE_OUTPUT_H

#include "base/text.h"
#include "bytecode/module.h"
#include "bytecode/numbers.h"

static inline void put_number(text *out, uint32_t number) {
    if (text_reserve(out, LEB_LONGEST))
        out->size += leb_write((uint8_t *)out->data + out->size, number);
}

/* The difference from the last, with its sign in the lowest bit. */
static inline void put_change(text *out, uint32_t *last, uint32_t number) {
    uint32_t change = number - *last;
    put_number(out, change << 1 ^ (0U - (change >> 31)));
    *last = number;
}

static inline void put_bytes(text *out, const void *data, size_t size) {
    if (data && size)
        text_add_bytes(out, data, size);
}

static inline void put_string(text *out, const char *data, size_t size) {
    put_number(out, (uint32_t)size);
    put_bytes(out, data, size);
    text_add_char(out, '\0');
}

/* The last section. */
void put_places(text *out, const bc_module *module);

#endif
