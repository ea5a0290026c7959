/* --verify-diagnostics: holds the library's diagnostics to the annotations of the files that it
 * reads. Only what differs is reported. Without that option, these do nothing. */
#ifndef PDLVM_CLI_EXPECTATIONS_H
#define PDLVM_CLI_EXPECTATIONS_H

#include "cli/cli.h"

/* The context's diagnostic handler. `user` is the workspace. */
void expectations_report(const pdlvm_diagnostic *diagnostic, void *user);

/* Reads the annotations of a file that is about to be loaded, unless that has been done. An input
 * that can be read only once, such as a pipe, is given its text, which lasts until the end. */
void expect_from_file(workspace *work, pdlvm_input *input);

/* Brackets the work on a piece of the input, or on all of it. What the piece expects must have been
 * reported by its end. */
void expectations_begin_piece(workspace *work, const pdlvm_input *piece);
void expectations_end_piece(workspace *work);

/* Reports what is still missing, and gives whether the command has succeeded: `ok`, if nothing is
 * verified; or else whether all was as expected. It may be called again. */
bool expectations_finish(workspace *work, bool ok);

#endif
