/* A survey reads a text for an editor: see pdlvm/source.h. The parser tells it what it meets, and
 * expands nothing. For completion the text is cut off at the cursor, and the first part of the
 * parser whose next word runs up to that end says what it would accept. */
#ifndef PDLVM_PDLL_SURVEY_H
#define PDLVM_PDLL_SURVEY_H

#include "pdll/parser.h"
#include "pdlvm/source.h"

/* An op's attribute; or with no `name`, any of them. */
typedef struct {
    term_id op, name;
} op_attribute_name;

typedef struct survey {
    pdlvm_name_handler handler;
    void *user;
    uint32_t line, column; /* there is a column only for completion */
    uint32_t file;         /* among the sources; NO_INDEX until it is read */
    source_range wanted;   /* the text whose names are passed on */
    bool awaits_cursor;

    pdlvm_name next; /* its strings are built in the next two */
    text signature, comment;

    const char *hint_at; /* where a string would name what `hint` is: a case, or an attribute */
    op_attribute_name hint;
    id_vec ops;     /* those that the text has named, but that have no definition */
    id_map offered; /* by the hash of the name */
} survey;

/* For the parser: `SURVEY(self, survey_op(self, ...))` calls that only during a survey. */
#define SURVEY(self, call) (UNLIKELY((self)->survey) ? (call) : (void)0)

/* survey.c. The parser calls these when it has read a name, which starts at `at`. */

/* Takes the input's text, and cuts it off at any cursor. */
void survey_begin(parser *self, source *text, uint32_t file);
void survey_name(parser *self, term_id name, origin at);
void survey_op(parser *self, term_id op, origin at);
void survey_attribute(parser *self, id_span ops, term_id name, origin at);
void survey_member(parser *self, pdll_type owner, const expr *member, term_id name, origin at);
void survey_include(parser *self, const char *path, origin at);

/* After a declaration, even one that was skipped. */
void survey_declaration(parser *self, const char *start);

/* Passes on `next` with that role and name, and clears it but for its span. */
void survey_pass_on(parser *self, pdlvm_name_role role, const char *name);
pdlvm_span survey_span(const parser *self, origin start, size_t size);

/* descriptions.c. These fill in the signature, the comment and the definition of `next`. */

/* As the parser would resolve it here. Gives false if it is unknown. */
bool describe_name(parser *self, term_id name, pdlvm_name_role *role);
void describe_definition(parser *self, origin at, size_t size);
void describe_op(parser *self, term_id op);
pdlvm_name_role describe_part(parser *self, const op_definition *op, const op_part *part);
void describe_member(parser *self, const char *name, pdll_type type);

/* completions.c. The parser calls these ahead of what they are named after. */

/* `words` has a space between each two. */
void complete_keywords(parser *self, const char *words);
void complete_declaration(parser *self);
void complete_statement(parser *self);
void complete_expression(parser *self);
void complete_constraint(parser *self);
void complete_op(parser *self);
void complete_attribute(parser *self, id_span ops, origin list);
void complete_member(parser *self, pdll_type owner);
void complete_phase(parser *self);
void complete_include(parser *self);

/* These say what a string that comes next would name: a case of that attribute, one of the
 * attribute that `other` is, or what fits the arguments on the stack since `mark`. */
void hint_case_of(parser *self, id_span ops, term_id attribute);
void hint_case_beside(parser *self, const expr *other);
void hint_argument(parser *self, uint32_t mark);

#endif
