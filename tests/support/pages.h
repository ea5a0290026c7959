/* Command lines, for shell.h, that take examples from the README and the manual. */
#ifndef PDLVM_TESTS_PAGES_H
#define PDLVM_TESTS_PAGES_H

/* Prints the nth fenced block that has the language. */
#define BLOCK(page, language, nth)                                                            \
    "awk '/^```/ { inside = $0 == \"```" language "\" && ++seen == " #nth "; next } inside' " \
    "\"$SOURCE/" page "\""
#define RUN_PAGE(page) "sh \"$SOURCE/tests/run_page.sh\" \"$SOURCE/" page "\""

#endif
