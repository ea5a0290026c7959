/* Reads a dialect file. docs/reference/dialects.md describes the format. */
#ifndef PDLVM_DIALECTS_DIALECT_READER_H
#define PDLVM_DIALECTS_DIALECT_READER_H

#include "dialects/constraints.h"
#include "dialects/invariant.h"
#include "dialects/meaning.h"
#include "mlir/fields.h"
#include "mlir/flags.h"
#include "mlir/term_reader.h"

/* A part as it is declared. Its rule may name a source that is declared later. */
typedef struct {
    op_part part;
    const char *at, *source_at;
    term_id source;
    bool is_inherited; /* by an extension, which may declare it anew */
} declared_part;

/* What the braces of a shape or an op say. */
typedef struct {
    declared_part *parts;
    uint32_t part_count;
    uint32_t traits;
    const char *traits_at; /* the last statement that gave any */
    term_id default_dialect;
    id_span result_names;
    term_id naming_attribute, naming_prefix, integer_name, naming_factor;
    term_id effect_attribute;
    const char *names_at;
    id_span argument_names;
    const char *argument_names_at;
    term_id cache_attribute, cosmetic_attribute;
    const forwarding *forwardings; /* in the reader's storage */
    uint32_t forwarding_count;
    const char *forwardings_at; /* the last statement that gave any */
    term_id constant_attribute;
    const char *constant_at;
    const invariant **invariants;
    uint32_t invariant_count;
    const meaning_statement *meaning;
    uint32_t meaning_count;
    const char *format_at;         /* compiled once all parts are known */
    const op_definition *extended; /* whose parts it may declare anew; or NULL */
} op_body;

typedef enum {
    DECLARED_ENUM,
    DECLARED_TABLE,
    DECLARED_CONDITION,
    DECLARED_BUILDER,
    DECLARED_SHAPE
} declaration_kind;

/* Something named, which the rest of its file may use. */
typedef struct {
    const char *at;
    id_span pairs;              /* an enum's cases, or a table's rows */
    bool is_flags, is_unstable; /* of an enum */
    uint32_t stable_count;
    op_body shape;
    pdlvm_kind subject; /* of a condition */
    const condition *condition;
    const struct body_builder *builder;
} declaration;

typedef struct {
    term_reader terms;
    scanner *in;
    job *job;
    uint32_t version; /* of the file's format */
    pool scratch;     /* lasts as long as the reader */
    VEC(declaration) declarations;
    id_map declaration_by_name; /* keyed by kind too, and counted from 1 */
    id_vec ids;
    id_map pair_keys; /* the first of each pair in `ids` */
    VEC(op_definition *) definitions;
    id_map definition_by_name; /* counted from 1 */
    VEC(const dialect_constraint *) constraints;
    VEC(flag_set *) flag_sets;
    VEC(term_definition *) term_definitions;
    id_vec complete_dialects;
    VEC(condition) tests;      /* of the condition being read */
    VEC(invariant_node) nodes; /* of the invariant being read */
    definition_origin origin;  /* a shipped file replaces no constraint that the context has */
    pool *storage;             /* of all that the file declares */
    declared_terms *declared;  /* where its flags, types and attributes go into force */
    bool extends_others;
} dialect_reader;

/* What a file declares, in the context's storage. */
typedef struct {
    op_definition *const *definitions;
    const dialect_constraint *const *constraints;
    flag_set *const *flag_sets;
    term_definition *const *term_definitions;
    uint32_t definition_count, constraint_count, flag_set_count, term_definition_count;
    id_span complete_dialects;
    bool extends_others; /* so the same text may mean something else the next time */
} dialect_contents;

/* Installs nothing but a shipped file's flags, types and attributes. Gives NULL on failure. */
const dialect_contents *read_dialect_file(job *job, const source *file, definition_origin origin);

/* Reads one of `words`, and gives its index; or -1 on failure. `what` describes them in an error.
 */
int read_choice(dialect_reader *reader, const char *const *words, size_t count, const char *what);

/* NULL if the file has none of that kind and name so far. */
const declaration *find_declaration(const dialect_reader *reader, declaration_kind kind,
                                    term_id name);

/* Reads the name of an earlier declaration. Gives NULL on failure. */
const declaration *read_reference(dialect_reader *reader, declaration_kind kind);

/* Reads `dialect.name`. Gives 0 on failure. */
term_id read_attribute_name(dialect_reader *reader);

/* Adds a case or a row, which was written at `at`, to the reader's `ids`. No two have one key. */
bool add_pair(dialect_reader *reader, const char *at, term_id key, uint32_t value);

/* Copies the reader's `ids` to its storage. */
bool keep_pairs(dialect_reader *reader, id_span *pairs);

/* In constraint_reader.c. Reads what follows the word `constraint`. */
bool read_constraint(dialect_reader *reader);

/* Reads what follows the name in a `condition` declaration. */
bool read_named_condition(dialect_reader *reader, declaration *declared);

/* Reads the name of such a declaration, or one test. Gives NULL on failure. */
const condition *read_applied_condition(dialect_reader *reader, pdlvm_kind subject);

/* Gives the orders that pass `==`, `<` or the like; or 0 if no comparison is next. */
uint32_t take_comparison(scanner *in);
bool read_signed_number(scanner *in, int64_t *number);

/* In invariant_reader.c. Reads what follows the word `verify`. */
bool read_invariant(dialect_reader *reader, op_body *body);

/* Reads a list of that sort, which may name the parts that the body has so far. NULL on failure. */
const formula *read_formula(dialect_reader *reader, const op_body *body, list_sort sort);

/* Reads a test, or a list of types, whose variables stand for types. NULL on failure. */
const invariant_node *read_nodes_over(dialect_reader *reader, id_span variables, bool is_test);

/* Adds the invariants that the statement at `at` brings in. */
bool add_invariants(dialect_reader *reader, op_body *body, const invariant *const *added,
                    uint32_t count, const char *at);

/* In builder_reader.c. These read what follows a builder's name, and a region's word `implied`. */
bool read_builder(dialect_reader *reader, declaration *declared);
const struct implied_body *read_implied_body(dialect_reader *reader, const op_body *body);

/* In flags_reader.c. Reads what follows the word `flags`, and puts the set in force for the rest of
 * the file. */
bool read_flag_set(dialect_reader *reader);

/* In fields_reader.c. The same for what follows the word `type` or `attribute`. */
bool read_term_definition(dialect_reader *reader, bool is_type);
bool read_aliased_attributes(dialect_reader *reader);

/* In body.c. Reads a word, or a string that MLIR text can hold as the name of an attribute or an
 * op. Gives 0 on failure. */
term_id read_usable_name(scanner *in, const char *what);

/* Reads `$name`. Gives 0 on failure. */
term_id read_part_name(scanner *in);

/* Reads `{ ... }`. The body must have room for the most parts and invariants. */
bool read_body(dialect_reader *reader, op_body *body);

/* Adds a part that the statement at `at` brings in, unless its name is taken. */
bool add_part(dialect_reader *reader, op_body *body, const declared_part *added, const char *at);

/* In forwarding_reader.c. Reads one item of a `forwards` statement. */
bool read_forwarding(dialect_reader *reader, op_body *body);
bool add_forwardings(dialect_reader *reader, op_body *body, const forwarding *added, uint32_t count,
                     const char *at);

/* Checks that each names parts of the right roles. */
bool check_forwardings(dialect_reader *reader, const op_definition *definition, const char *at);

/* In meaning_reader.c. Reads what follows the first word of such a statement. */
bool read_meaning(dialect_reader *reader, op_body *body, meaning_statement_kind kind);
bool add_meaning(dialect_reader *reader, op_body *body, const meaning_statement *added,
                 uint32_t count, const char *at);

/* Checks that the statements name the definition's parts, and gives them to it. */
bool keep_meaning(dialect_reader *reader, op_definition *definition, const op_body *body);

/* In ops_reader.c. These read what follows the words `op`, `default` and `extend`. */
bool read_ops(dialect_reader *reader, bool is_default);
bool read_extension(dialect_reader *reader);

/* In define_op.c. Builds a definition, whose lists are in the reader's storage. */
bool define_op(dialect_reader *reader, term_id name, op_body *body, op_definition *definition);

/* Fills an empty body with what the definition says. `at` stands for the place of all that. */
void restate_definition(const pdlvm_context *context, const op_definition *definition,
                        const char *at, op_body *body);

#endif
