/* Types and attributes to and from text, for tests. Any failure fails the test. */
#ifndef PDLVM_TESTS_TERMS_H
#define PDLVM_TESTS_TERMS_H

#include "support.h"

#include "pdlvm/attributes.h"
#include "pdlvm/types.h"

pdlvm_type parsed_type(fixture *test, const char *text);
pdlvm_attr parsed_attr(fixture *test, const char *text);

/* The text lasts until the fixture's output is next used. It is checked to parse back. */
const char *printed_type(fixture *test, pdlvm_type type);
const char *printed_attr(fixture *test, pdlvm_attr attr);

/* Asserts that a call gives `status` and reports `message`. */
#define assert_refused(test, call, status, message) \
    (assert_int_equal((call), (status)), assert_reported((test), (message)))

#endif
