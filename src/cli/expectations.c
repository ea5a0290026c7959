#include "cli/expectations.h"

#include "cli/annotations.h"
#include "cli/splitter.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The workspace has a list of them. A piece is the first while it is open. */
typedef struct annotated_file {
    struct annotated_file *next;
    annotation_list annotations;
    splitter pipe; /* has a text if the file cannot be read again */
    bool is_piece;
    bool is_cited_last; /* by the error or warning that the next notes belong to */
    char name[];
} annotated_file;

static annotated_file *find_file(const workspace *work, const char *name) {
    annotated_file *file = work->annotated_files;
    while (file && strcmp(file->name, name) != 0)
        file = file->next;
    return file;
}

static annotated_file *add_file(annotated_file **link, const pdlvm_input *input) {
    size_t size = strlen(input->name) + 1;
    annotated_file *file = calloc(1, sizeof *file + size);
    if (!file) {
        complain(NULL, "out of memory");
        return NULL;
    }
    pdlvm_input named = *input;
    named.name = memcpy(file->name, input->name, size);
    annotations_read(&file->annotations, &named);
    file->next = *link;
    return *link = file;
}

static annotated_file **end_of_files(workspace *work) {
    annotated_file **link = &work->annotated_files;
    while (*link)
        link = &(*link)->next;
    return link;
}

static annotated_file *read_file(workspace *work, const char *name, bool keeps_text) {
    splitter whole;
    if (!splitter_open(&whole, name, work->options))
        return NULL;
    annotated_file *file =
        add_file(end_of_files(work), &(pdlvm_input){name, whole.text, .size = whole.size});
    if (file && keeps_text)
        file->pipe = whole;
    else
        splitter_close(&whole);
    return file;
}

/* Why a file cannot be read is left for the library to say. */
static mode_t readable_kind(const char *name) {
    struct stat facts;
    return stat(name, &facts) == 0 && !S_ISDIR(facts.st_mode) && access(name, R_OK) == 0
               ? facts.st_mode
               : 0;
}

void expect_from_file(workspace *work, pdlvm_input *input) {
    if (!work->options->verifies)
        return;
    const annotated_file *file = find_file(work, input->name);
    mode_t kind = file || input->text ? 0 : readable_kind(input->name);
    if (kind)
        file = read_file(work, input->name, !S_ISREG(kind));
    else if (!file && input->text)
        add_file(end_of_files(work), input);
    if (file && file->pipe.text)
        *input = (pdlvm_input){input->name, file->pipe.text, .size = file->pipe.size};
}

/* As in MLIR, a file that is not named on the command line is read once a diagnostic cites it. */
static annotated_file *cited_file(workspace *work, const char *name) {
    annotated_file *file = name ? find_file(work, name) : NULL;
    return !file && name && S_ISREG(readable_kind(name)) ? read_file(work, name, false) : file;
}

/* Gives the first annotation that the diagnostic meets. One that differs only in its severity is
 * left in `near_miss`. */
static annotation *find_annotation(const annotated_file *file, const pdlvm_diagnostic *diagnostic,
                                   const annotation **near_miss) {
    const annotation_list *list = &file->annotations;
    int64_t line = diagnostic->place.line;
    for (size_t i = annotations_from(list, line); i < list->count && list->items[i].line == line;
         i++) {
        annotation *each = &list->items[i];
        if (each->has_no_place != !line || !annotation_matches(each, diagnostic->message))
            continue;
        if (each->severity == diagnostic->severity)
            return each;
        *near_miss = each;
    }
    return NULL;
}

/* A test cannot annotate a library, nor a rule file that other tests share, and those are where
 * many notes point. So a note outside the file of its error need not be expected. */
static bool must_be_expected(const workspace *work, const pdlvm_diagnostic *diagnostic,
                             const annotated_file *cited) {
    if (work->options->verifies == VERIFY_ONLY_EXPECTED)
        return diagnostic->severity == PDLVM_ERROR && !work->is_under_test;
    return diagnostic->severity != PDLVM_NOTE ||
           (cited && cited->is_cited_last && diagnostic->place.line);
}

static void verify(workspace *work, const pdlvm_diagnostic *diagnostic) {
    const annotated_file *cited = cited_file(work, diagnostic->place.file);
    const annotation *near_miss = NULL;
    annotation *met = NULL;
    for (annotated_file *file = work->annotated_files; file; file = file->next) {
        if (diagnostic->severity != PDLVM_NOTE)
            file->is_cited_last = file == cited;
        if (!met && (file == cited || !diagnostic->place.line))
            met = find_annotation(file, diagnostic, &near_miss);
    }
    if (met)
        met->is_met = true;
    if (met || !must_be_expected(work, diagnostic, cited))
        return;
    const char *severity = severity_word(diagnostic->severity);
    if (near_miss)
        complain_at(near_miss->place, "'%s' diagnostic emitted when expecting a '%s'", severity,
                    severity_word(near_miss->severity));
    else
        complain_at(diagnostic->place, "unexpected %s: %s", severity, diagnostic->message);
}

/* A test that could not be run has not passed, whatever it expects. */
static bool is_fault_of_system(const pdlvm_diagnostic *diagnostic) {
    return diagnostic->status == PDLVM_ERR_NO_MEMORY ||
           (diagnostic->status == PDLVM_ERR_IO && !diagnostic->place.line);
}

/* Threads take turns by the lock of standard error. */
void expectations_report(const pdlvm_diagnostic *diagnostic, void *user) {
    workspace *work = user;
    flockfile(stderr);
    if (!work->options->verifies || !work->context || is_fault_of_system(diagnostic))
        terminal_report(diagnostic, NULL);
    else
        verify(work, diagnostic);
    funlockfile(stderr);
}

static void close_first_file(workspace *work) {
    annotated_file *file = work->annotated_files;
    for (size_t i = 0; i < file->annotations.count; i++) {
        const annotation *each = &file->annotations.items[i];
        if (!each->is_met)
            complain_at(each->place, "expected %s \"%s\" was not produced",
                        severity_word(each->severity), each->text);
    }
    work->annotated_files = file->next;
    annotations_free(&file->annotations);
    splitter_close(&file->pipe);
    free(file);
}

/* An input that is a rule file too has had all its annotations read. */
void expectations_begin_piece(workspace *work, const pdlvm_input *piece) {
    if (!work->options->verifies || find_file(work, piece->name))
        return;
    annotated_file *file = add_file(&work->annotated_files, piece);
    if (file)
        file->is_piece = true;
}

void expectations_end_piece(workspace *work) {
    if (work->annotated_files && work->annotated_files->is_piece)
        close_first_file(work);
}

bool expectations_finish(workspace *work, bool ok) {
    while (work->annotated_files)
        close_first_file(work);
    return work->options->verifies ? !terminal_has_had_error() : ok;
}
