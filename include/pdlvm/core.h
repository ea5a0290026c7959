/* Status codes, inputs, diagnostics and handles, which all other headers share.
 *
 * These conventions hold for the whole API:
 * - Arguments are borrowed for the call, and copied if the library keeps them. What a `user`
 *   pointer points to is never copied, and must stay valid for as long as its callback may be
 *   called.
 * - The caller owns each context, IR, program and VM, and frees it with its `destroy` function.
 *   Destroy a VM before its program, and everything before its context. The library owns everything
 *   else that it returns, so do not free that.
 * - The structs and strings that are passed to a callback are valid during that call only.
 * - A function that fails returns a status other than PDLVM_OK, reports the cause to the context's
 *   diagnostic callback, and sets its outputs to zero.
 * - An options struct starts with its own size, `struct_size`. A field that is zero takes its
 *   default, and a NULL pointer to the struct takes all defaults. An option or flag that the
 *   library does not know gives PDLVM_ERR_ARGUMENT.
 * - A handle whose `id` is 0 refers to nothing, and is called "none". */
#ifndef PDLVM_CORE_H
#define PDLVM_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* The version of these headers. */
#define PDLVM_VERSION "0.1.0"

#ifdef __GNUC__
#define PDLVM_API __attribute__((visibility("default")))
#else
#define PDLVM_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The result of a call. Later releases may add values, so treat an unknown one as a failure. */
typedef int32_t pdlvm_status;
enum {
    PDLVM_OK = 0,
    PDLVM_ERR_NO_MEMORY = 1,
    PDLVM_ERR_SYNTAX = 2,
    PDLVM_ERR_LIMIT = 3,         /* a stated limit or budget was passed */
    PDLVM_ERR_IO = 4,            /* a file could not be read, or a writer failed */
    PDLVM_ERR_ARGUMENT = 5,      /* the API was misused, as with a stale handle */
    PDLVM_ERR_INVALID_IR = 6,    /* the IR does not verify, or would not after a change */
    PDLVM_ERR_INVALID_RULES = 7, /* the rules parse but make no sense */
    PDLVM_ERR_NATIVE = 8,        /* a native is unbound, failed or broke its contract */
    PDLVM_NO_MATCH = 9,          /* a callback's answer "no"; not a failure */
    PDLVM_ERR_CANCELLED = 10,    /* what a host's callback gives to stop a run */
    PDLVM_COUNTEREXAMPLE = 11    /* of a note whose message goes on with lines of IR; no failure */
};

/* A context owns op definitions, natives, types and attributes. Threads may share it once it is set
 * up. */
typedef struct pdlvm_context pdlvm_context;

/* One module of IR. Only one thread at a time may use it. */
typedef struct pdlvm_ir pdlvm_ir;

/* A handle to a type, which lives as long as its context. Equal types have equal ids. */
typedef struct {
    uint32_t id;
} pdlvm_type;

/* A handle to an attribute, which lives as long as its context. Equal attributes have equal ids. */
typedef struct {
    uint32_t id;
} pdlvm_attr;

/* An attribute with its name, as in a dictionary or on an op. */
typedef struct {
    const char *name;
    pdlvm_attr value;
} pdlvm_named_attr;

/* A string that the library owns. It may contain NUL bytes, and a NUL follows its end. */
typedef struct {
    const char *data;
    size_t size;
} pdlvm_string;

/* Text to read. It is the `size` bytes at `text` if that is set; otherwise the rest of `stream`,
 * which is left open; otherwise the file at the path `name`. Diagnostics cite `name`. */
typedef struct {
    const char *name;
    const char *text;
    size_t size;
    FILE *stream;
    size_t lines_before; /* for a part of a file: added to the line numbers in diagnostics */
} pdlvm_input;

/* Receives output piece by piece. Any status but PDLVM_OK ends the output with PDLVM_ERR_IO. */
typedef pdlvm_status (*pdlvm_writer)(const char *data, size_t size, void *user);

/* Whether a diagnostic is an error, a warning or a note. */
typedef int32_t pdlvm_severity;
enum { PDLVM_ERROR = 0, PDLVM_WARNING = 1, PDLVM_NOTE = 2 };

/* A position in a source text. Lines and columns count from 1, and columns count bytes. */
typedef struct {
    const char *file; /* NULL if unknown */
    uint32_t line, column;
    const char *line_text; /* the line, not terminated; NULL if the text is not at hand */
    size_t line_size;
} pdlvm_place;

/* An error, a warning or a note. Notes follow the error or warning that they belong to. */
typedef struct {
    pdlvm_severity severity;
    pdlvm_status status;
    const char *message;
    pdlvm_place place;
} pdlvm_diagnostic;

/* Receives each diagnostic of a context. */
typedef void (*pdlvm_diagnostic_handler)(const pdlvm_diagnostic *diagnostic, void *user);

/* Returns the version of the library in use, in the form of PDLVM_VERSION. The string is static. */
PDLVM_API const char *pdlvm_version(void);

/* Returns a short description of a status. The string is static. */
PDLVM_API const char *pdlvm_status_text(pdlvm_status status);

/* A pdlvm_diagnostic_handler that prints `file:line:column: error: cause`, the source line and a
 * caret to `file`, a FILE *. */
PDLVM_API void pdlvm_print_diagnostic(const pdlvm_diagnostic *diagnostic, void *file);

/* Works as pdlvm_print_diagnostic does, with a terminal's colour codes. Neither function prints a
 * control character that comes from the input. */
PDLVM_API void pdlvm_print_diagnostic_in_color(const pdlvm_diagnostic *diagnostic, void *file);

/* A pdlvm_writer that writes to `file`, a FILE *, and flushes it. It resumes after a signal. */
PDLVM_API pdlvm_status pdlvm_write_to_file(const char *data, size_t size, void *file);

#ifdef __cplusplus
}
#endif
#endif
