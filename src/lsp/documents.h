/* The texts that the editor has open, and places in them. The protocol counts lines from 0 and
 * characters in UTF-16, where the library counts from 1 and in bytes. */
#ifndef PDLVM_LSP_DOCUMENTS_H
#define PDLVM_LSP_DOCUMENTS_H

#include "pdlvm/pdlvm.h"

#include <jansson.h>

typedef struct document {
    struct document *next;
    char *uri;
    char *name; /* for the library: its path, with an extension that tells its language */
    char *text;
    size_t size;
    json_int_t version;
    json_t *diagnostics; /* as last published */
    bool is_edited;      /* since then */
    bool is_stale;       /* it, or a file that it may include, has changed since then */
    bool is_slow;        /* to check */
} document;

/* NULL if it is not open. */
document *document_find(document *all, const char *uri);

/* Puts an empty one first in the list. Gives NULL if memory runs out. */
document *document_open(document **all, const char *uri, const char *language);
void document_close(document **all, document *closed);

/* Applies one of the protocol's changes: to a range, or else to the whole text. */
bool document_change(document *self, json_t *change);

/* The line and the column of a position, or of the end of its line if it lies beyond that. Gives
 * false if it is none. */
bool document_place(const document *self, json_t *position, pdlvm_place *place);

/* Turns places into positions. It recalls the last, so that a long line is not counted again for
 * each. Set the first field, and zero the rest. */
typedef struct {
    document *all;
    const char *line;
    size_t bytes, units;
} position_counter;

json_t *range_of(position_counter *counter, pdlvm_span span);

/* With the URI by which the editor has the file open, if it does. NULL if there is no such file. */
json_t *location_of(position_counter *counter, pdlvm_span span);

#endif
