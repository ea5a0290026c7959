/* What lists of tests say about each other. "No" may mean "not known". */
#ifndef PDLVM_COMPILE_IMPLICATION_H
#define PDLVM_COMPILE_IMPLICATION_H

#include "compile/compiler.h"

typedef struct {
    const rule_test *items;
    uint32_t count;
} test_list;

/* Whether the question has one answer among many, so that two answers exclude each other. */
bool question_has_answer(const compiler *self, question_id question);

/* Whether it is a native, a loop or a nested match, which nothing here sees through. */
bool question_is_opaque(const compiler *self, question_id question);

/* Nested matches that read alike get one id from this. Other questions keep theirs. */
question_id question_identity(compiler *self, question_id question);

bool tests_imply(compiler *self, test_list known, test_list wanted);
bool tests_are_alike_in_opacity(compiler *self, test_list a, test_list b);

/* Gives a test of either list that cannot pass if the others do; or NULL. */
const rule_test *find_contradiction(compiler *self, test_list a, test_list b);

#endif
