/* The rule libraries that come with the command. */
#ifndef PDLVM_CLI_LIBRARIES_H
#define PDLVM_CLI_LIBRARIES_H

#include <limits.h>

#define LIBRARY_EXTENSION ".pdll"

typedef char file_path[PATH_MAX];

/* Leaves `folder` empty if the command has been parted from them. */
void find_library_folder(file_path folder);

/* Says that `name` is neither a file nor a library, and lists the libraries in `folder`. */
void report_unknown_library(const char *folder, const char *name);

#endif
