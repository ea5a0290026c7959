/* Reads `pdl.pattern` ops into the rule model. */
#ifndef PDLVM_RULES_PDL_H
#define PDLVM_RULES_PDL_H

#include "rules/rule.h"
#include "rules/rule_file.h"

/* Serves the patterns of one rule set. Start it zeroed. */
typedef struct {
    const rule_file *file;
    rule rule; /* the pattern read last */
    id_map statements;
    id_vec names;
} pdl_reader;

bool pdl_read_pattern(pdl_reader *reader, const rule_file *file, const ir_node *pattern);
void pdl_reader_free(const job *job, pdl_reader *reader);

#endif
