/* Loading rules. A program is a rule set that has been compiled to bytecode and linked. */
#ifndef PDLVM_PROGRAM_H
#define PDLVM_PROGRAM_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A compiled rule set. It never changes once it is loaded, so threads may share it. */
typedef struct pdlvm_program pdlvm_program;

/* The flags of pdlvm_load_options. */
enum {
    /* For rules that are only looked at or saved. An unbound native is then a warning, and an error
     * only if it is called. A parameter may lack a value, and then reads as null. */
    PDLVM_LOAD_ALLOW_UNBOUND = 1 << 0,
    /* Warns of patterns that can never win, overlap at equal benefit or never settle: see
     * docs/guides/checking.md. For that it runs the rules, but never a native of the host's. */
    PDLVM_LOAD_LINT = 1 << 1,
    /* pdlvm_explain also works on the program's image, which is then about twice as large. */
    PDLVM_LOAD_EXPLAINABLE = 1 << 2,
    /* The program's image names files with their folders, as the program does. That is for a host
     * that uses the image to load the same rules into other contexts. */
    PDLVM_LOAD_KEEP_FOLDERS = 1 << 3
};

/* Resolves `#include "name"` in the PDLL file `includer`. It is called before any file is searched
 * for, unless `name` is a `.td` file that shipped definitions replace. It either fills in `found`,
 * which must stay valid until the next call or the end of the load, or returns PDLVM_NO_MATCH to
 * have the include folders searched. For a `.td` name it supplies a dialect file. A buffer with the
 * same name and text as an earlier one is not read again. */
typedef pdlvm_status (*pdlvm_include_handler)(const char *name, const char *includer,
                                              pdlvm_input *found, void *user);

/* Sets a parameter that the rules declare. The value is an attribute, as MLIR writes it. */
typedef struct {
    const char *name, *value;
} pdlvm_define;

/* The options of pdlvm_program_load. `flags` are PDLVM_LOAD_*. */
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
    /* Texts that are read in place of the PDLL and dialect files that they name, by whatever path
     * those are reached. That is for an editor's buffers. */
    const pdlvm_input *unsaved;
    size_t unsaved_count;
} pdlvm_load_options;

/* Loads rules as one set, and binds their natives. An input whose name ends in `.pdll` is PDLL, and
 * any other is MLIR text with `pdl` and `pdl_interp` ops. At equal benefit, a rule of an earlier
 * input wins. Including op definitions adds them to the context, as pdlvm_dialect_load does, so no
 * other thread may use the context then. A parameter that is unknown, missing or of the wrong kind
 * gives PDLVM_ERR_ARGUMENT. The caller owns the program.
 *
 * The load goes on after an error in the rules, to report up to 100. It gives the last one's
 * status.
 *
 * An input may instead be an image from pdlvm_program_save, whatever its name; one named `.pdlbc`
 * must be. An image is a whole set, so it must be the only input. It is verified and copied, and a
 * damaged or newer one gives PDLVM_ERR_INVALID_RULES. It adds the op definitions that its rules
 * included. Preludes, includes and PDLVM_LOAD_LINT do not apply to it, and PDLVM_LOAD_EXPLAINABLE
 * needs an image of a program that had that flag. */
PDLVM_API pdlvm_status pdlvm_program_load(pdlvm_context *context, const pdlvm_input *inputs,
                                          size_t count, const pdlvm_load_options *options,
                                          pdlvm_program **program);

/* Writes the program as a binary image, which this and every later release can load. The same rules
 * give the same bytes. The image holds the names of natives but not their code, and the rules'
 * source lines with file names but no folders. The current values of the parameters become their
 * defaults. */
PDLVM_API pdlvm_status pdlvm_program_save(const pdlvm_program *program, pdlvm_writer writer,
                                          void *user);

/* Frees the program. Destroy its VMs first. NULL is ignored. */
PDLVM_API void pdlvm_program_destroy(pdlvm_program *program);

/* Returns the number of rules. A rule is a pattern, or a rewriter function of `pdl_interp`. Rules
 * are numbered from 0 in the order in which they are written. */
PDLVM_API size_t pdlvm_program_rule_count(const pdlvm_program *program);

/* Returns the name of a rule, or "" if there is no such rule. A rule that was written without a
 * name is called `file:line`. The string lives as long as the program. */
PDLVM_API const char *pdlvm_program_rule_name(const pdlvm_program *program, size_t rule);

/* Returns where a rule is written. The strings live as long as the program. */
PDLVM_API pdlvm_place pdlvm_program_rule_place(const pdlvm_program *program, size_t rule);

/* Returns the number of phases, which is at least 1. Phases are numbered from 0 in the order in
 * which they are written. */
PDLVM_API size_t pdlvm_program_phase_count(const pdlvm_program *program);

/* Returns the name of a phase. It is "" for rules that stand outside any `Phase`. */
PDLVM_API const char *pdlvm_program_phase_name(const pdlvm_program *program, size_t phase);

/* Returns the size of the program's instructions, in bytes. */
PDLVM_API size_t pdlvm_program_code_size(const pdlvm_program *program);

/* Writes the rules as the compiler receives them, with calls expanded and with the source range of
 * each part. The listing is for people, and its layout may change between releases. An image has no
 * rules to print, and gives PDLVM_ERR_ARGUMENT. */
PDLVM_API pdlvm_status pdlvm_program_print_rules(const pdlvm_program *program, pdlvm_writer writer,
                                                 void *user);

/* Writes a listing of the bytecode. It is for people, and its layout may change between
 * releases. */
PDLVM_API pdlvm_status pdlvm_program_disassemble(const pdlvm_program *program, pdlvm_writer writer,
                                                 void *user);

/* Writes the decision tree of each phase's matcher in Graphviz's DOT language. */
PDLVM_API pdlvm_status pdlvm_program_draw(const pdlvm_program *program, pdlvm_writer writer,
                                          void *user);

#ifdef __cplusplus
}
#endif
#endif
