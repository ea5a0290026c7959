/* The PDLL front end: parses and checks files, and expands each pattern into the rule model. */
#ifndef PDLVM_PDLL_PDLL_H
#define PDLVM_PDLL_PDLL_H

#include "pdlvm/program.h"
#include "rules/rule.h"

/* Who takes the rules. Every file that is read becomes one of the module's sources. */
typedef struct {
    bc_module *module;
    pattern_taker *take_pattern;
    bool (*take_procedure)(void *state, const rule *procedure, uint32_t *function);
    void *state;
} rule_sink;

typedef struct parser pdll_reader;

/* Reads the options' preludes too. Gives NULL on failure. */
pdll_reader *pdll_open(job *job, const rule_sink *sink, const pdlvm_load_options *options);

/* Each file has names of its own. */
bool pdll_read(pdll_reader *reader, const pdlvm_input *input);
void pdll_close(pdll_reader *reader);

#endif
