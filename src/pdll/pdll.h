/* The PDLL front end: parses and checks files, and expands each pattern into the rule model. */
#ifndef PDLVM_PDLL_PDLL_H
#define PDLVM_PDLL_PDLL_H

#include "pdlvm/program.h"
#include "rules/rule_set.h"

typedef struct parser pdll_reader;
struct survey;

/* Refuses a null pointer among the options that name files. */
bool pdll_check_options(job *job, const pdlvm_load_options *options);

/* Reads the options' preludes too. The job must have an error log, and recovers from what errors it
 * can. With a survey, it adds no rules. Gives NULL on failure. */
pdll_reader *pdll_open(job *job, rule_set *rules, const pdlvm_load_options *options,
                       struct survey *survey);

/* Adds the file's rules to the set. Each file has names of its own. */
bool pdll_read(pdll_reader *reader, const pdlvm_input *input);
void pdll_close(pdll_reader *reader);

#endif
