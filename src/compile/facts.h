/* What the compiler learns of each node of a rule. */
#ifndef PDLVM_COMPILE_FACTS_H
#define PDLVM_COMPILE_FACTS_H

#include "compile/compiler.h"

typedef struct {
    path_id path;
    uint32_t rise; /* of a matched op: the fewest steps up through its users to one that has none */
    uint32_t mentions;     /* how often other nodes refer to it */
    draft_register holder; /* in the rewriter */
    draft_label exit;      /* of a block or loop */
    node_ref replaces;     /* of a created op: the op that it directly replaces */
    bool is_tested;        /* in a match: it needs no more tests */
    bool awaits_operands;  /* of a commutative op that is found, but whose operands are not */
} node_facts;

/* Gives the facts that the rule alone tells, which last until the next call; NULL on failure. */
node_facts *gather_facts(compiler *self, const rule *rule);

static inline bool is_result(const rule_node *node) {
    return node->form == NODE_RESULT || node->form == NODE_RESULTS;
}

/* Gives false. */
bool report_unbound(compiler *self, const rule_node *variable, const char *cause);

/* Puts the words of a NODE_INSTRUCTION or NODE_RANGE in the compiler's `words`. Its output is
 * `output`, and each input what `input` gives for that node. */
typedef uint32_t node_mapper(void *state, node_ref ref);
id_span instruction_words(compiler *self, const rule_node *node, uint32_t output,
                          node_mapper *input, void *state);

#endif
