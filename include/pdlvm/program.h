/* Programs: rule sets, compiled to bytecode and linked. */
#ifndef PDLVM_PROGRAM_H
#define PDLVM_PROGRAM_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It never changes once loaded, so threads may share it. */
typedef struct pdlvm_program pdlvm_program;

enum {
    /* For rules that are only looked at or saved. An unbound native is then a warning, and an error
     * only if it is called. A parameter may lack a value, and then reads as null. */
    PDLVM_LOAD_ALLOW_UNBOUND = 1 << 0,
    /* Warns of patterns that can never win, overlap at equal benefit or match their own output. */
    PDLVM_LOAD_LINT = 1 << 1,
    /* pdlvm_explain also works on the program's image, which is then about twice as large. */
    PDLVM_LOAD_EXPLAINABLE = 1 << 2,
    /* The program's image names files with their folders, as the program does. That is for a host
     * that uses the image to load the same rules into other contexts. */
    PDLVM_LOAD_KEEP_FOLDERS = 1 << 3
};

/* Is asked first about each `#include "name"` in the PDLL file `includer`, unless shipped
 * definitions stand for it. It fills in `found`, which must last until the next call or the end of
 * the load; or it returns PDLVM_NO_MATCH, to have files searched. For a `.td` name it gives a
 * dialect file. A buffer with the name and text of an earlier one is not read again. */
typedef pdlvm_status (*pdlvm_include_handler)(const char *name, const char *includer,
                                              pdlvm_input *found, void *user);

/* Sets a parameter that the rules declare. The value is an attribute, as MLIR writes it. */
typedef struct {
    const char *name, *value;
} pdlvm_define;

typedef struct {
    size_t struct_size;
    uint64_t flags;
    const char *const *include_dirs; /* searched after the including file's own folder */
    size_t include_dir_count;
    pdlvm_include_handler on_include;
    void *include_user;
    const pdlvm_input *preludes; /* PDLL that defines what the rules declare without a body */
    size_t prelude_count;
    const pdlvm_define *defines; /* of two with one name, the later counts */
    size_t define_count;
} pdlvm_load_options;

/* Loads rules as one set, and binds their natives. An input whose name ends in `.pdll` is PDLL, and
 * any other is MLIR text with `pdl` and `pdl_interp` ops. At equal benefit, a rule of an earlier
 * input wins. Including op definitions adds them to the context, as pdlvm_dialect_load does, so no
 * other thread may use the context then. A parameter that is unknown, missing or of the wrong kind
 * gives PDLVM_ERR_ARGUMENT. The caller owns the program.
 *
 * An input may instead be an image from pdlvm_program_save, whatever its name; one named `.pdlbc`
 * must be. An image is a whole set, so it must be the only input. It is verified and copied, and a
 * damaged or newer one gives PDLVM_ERR_INVALID_RULES. It adds the op definitions that its rules
 * included. Preludes, includes and PDLVM_LOAD_LINT do not apply to it, and PDLVM_LOAD_EXPLAINABLE
 * needs an image of a program that had that flag. */
PDLVM_API pdlvm_status pdlvm_program_load(pdlvm_context *context, const pdlvm_input *inputs,
                                          size_t count, const pdlvm_load_options *options,
                                          pdlvm_program **program);

/* Writes the program as a binary image, which this and every later release loads. The same rules
 * give the same bytes. It holds the names of natives, not their code; and the rules' lines, with
 * the names of their files but no folders. The values that its parameters have become their
 * defaults. */
PDLVM_API pdlvm_status pdlvm_program_save(const pdlvm_program *program, pdlvm_writer writer,
                                          void *user);

/* Destroy the program's VMs first. NULL is ignored. */
PDLVM_API void pdlvm_program_destroy(pdlvm_program *program);

/* A rule is a pattern, or a rewriter function of `pdl_interp`. They are numbered from 0 as written,
 * and one without a name is called `file:line`. The strings live as long as the program. */
PDLVM_API size_t pdlvm_program_rule_count(const pdlvm_program *program);
PDLVM_API const char *pdlvm_program_rule_name(const pdlvm_program *program, size_t rule);
PDLVM_API pdlvm_place pdlvm_program_rule_place(const pdlvm_program *program, size_t rule);

/* A program has at least one phase. They are numbered from 0 as written. The name is "" for rules
 * that stand outside any `Phase`. */
PDLVM_API size_t pdlvm_program_phase_count(const pdlvm_program *program);
PDLVM_API const char *pdlvm_program_phase_name(const pdlvm_program *program, size_t phase);

/* The size of the instructions, in bytes. */
PDLVM_API size_t pdlvm_program_code_size(const pdlvm_program *program);

/* Writes the rules for people to read, as the compiler gets them: with their calls expanded, and
 * the range of text that each part comes from. The layout may change between releases. An image has
 * no rules to print, and gives PDLVM_ERR_ARGUMENT. */
PDLVM_API pdlvm_status pdlvm_program_print_rules(const pdlvm_program *program, pdlvm_writer writer,
                                                 void *user);

/* Writes the bytecode for people to read. The layout may change between releases. */
PDLVM_API pdlvm_status pdlvm_program_disassemble(const pdlvm_program *program, pdlvm_writer writer,
                                                 void *user);

/* Writes the decision tree of each phase's matcher in Graphviz's DOT language. */
PDLVM_API pdlvm_status pdlvm_program_draw(const pdlvm_program *program, pdlvm_writer writer,
                                          void *user);

#ifdef __cplusplus
}
#endif
#endif
