/* Inputs and words to start fuzzing from, gathered from the project's own files. */
#ifndef PDLVM_FUZZ_SEEDS_H
#define PDLVM_FUZZ_SEEDS_H

#include "support.h"
#include "targets.h"

typedef void (*seed_handler)(fuzz_target target, const buffer *seed);

void gather_seeds(seed_handler on_seed);

/* The short string literals of the code that a target reaches, such as its keywords. */
void gather_words(seed_handler on_word);

/* Hands over each file that the glob pattern finds. */
void gather_files(fuzz_target target, const char *pattern, seed_handler on_file);

#endif
