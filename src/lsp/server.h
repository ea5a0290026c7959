/* pdlvm lsp: a language server on standard input and output. It has one thread. It keeps nothing of
 * a document but its text, and has the library read that anew for each question. */
#ifndef PDLVM_LSP_SERVER_H
#define PDLVM_LSP_SERVER_H

#include "cli/cli.h"
#include "lsp/channel.h"
#include "lsp/documents.h"

typedef struct {
    const cli_options *options;
    document *documents;
    enum { AWAITS_START, SERVES, IS_SHUT_DOWN } stage;
    bool hover_is_markdown, completion_is_markdown, outline_is_nested;
    channel channel;
} server;

/* reading.c */

/* Calls `read` on the document, in a context of its own that the options have set up. So nothing
 * that a text once included or named stays behind. `allocator` may be NULL, and has `user` too. */
void read_document(server *self, const document *text, pdlvm_allocator allocator, rule_reader *read,
                   void *user);

/* diagnostics.c */

/* Publishes the document's diagnostics. If it may yield and takes long, it gives up as soon as a
 * message comes, and leaves the document stale. */
void check_document(server *self, document *text, bool may_yield);

/* descriptions.c */

/* The signature and the comment, or the manual's words on a built-in. */
json_t *describe(const pdlvm_name *name, bool is_markdown);

/* navigation.c and completion.c. Each gives the result of its request. */

typedef struct {
    server *server;
    const document *text;
    pdlvm_place place;
    json_t *parameters;
} request;

json_t *answer_hover(const request *asked);
json_t *answer_definition(const request *asked);
json_t *answer_references(const request *asked);
json_t *answer_outline(const request *asked);
json_t *answer_completion(const request *asked);

#endif
