/* pdlvm match: lists the matches. */
#include "cli/cli.h"

#include <jansson.h>
#include <stdlib.h>

/* The list is held back until the run has succeeded, since a failure must print nothing. */
typedef struct {
    workspace *work;
    FILE *stream;
    char *text;
    size_t size, count;
} listing;

static pdlvm_status list_as_text(const pdlvm_match_info *match, void *user) {
    const listing *list = user;
    pdlvm_place place = pdlvm_op_place(list->work->ir, match->root);
    fprintf(list->stream, "%s:%u:%u: '%s' matches '%s' with benefit %u\n",
            place.file ? place.file : "", place.line, place.column,
            pdlvm_op_name(list->work->ir, match->root),
            pdlvm_program_rule_name(list->work->program, match->rule), match->benefit);
    return PDLVM_OK;
}

static pdlvm_status list_as_json(const pdlvm_match_info *match, void *user) {
    listing *list = user;
    pdlvm_place place = pdlvm_op_place(list->work->ir, match->root);
    json_error_t error;
    json_t *entry = json_pack_ex(&error, 0, "{s:s?, s:I, s:I, s:s, s:s, s:I}", "file", place.file,
                                 "line", (json_int_t)place.line, "column", (json_int_t)place.column,
                                 "op", pdlvm_op_name(list->work->ir, match->root), "rule",
                                 pdlvm_program_rule_name(list->work->program, match->rule),
                                 "benefit", (json_int_t)match->benefit);
    if (!entry) {
        complain(place.file, "the match on line %u cannot be written as JSON: %s", place.line,
                 error.text);
        return PDLVM_ERR_IO;
    }
    fputs(list->count++ ? ",\n  " : "\n  ", list->stream);
    json_dumpf(entry, list->stream, 0);
    json_decref(entry);
    return PDLVM_OK;
}

static bool print_listing(workspace *work, FILE *file, void *user) {
    const listing *list = user;
    fputs(work->options->json ? "[" : "", file);
    fwrite(list->text, 1, list->size, file);
    fputs(!work->options->json ? "" : list->count ? "\n]\n" : "]\n", file);
    return true;
}

bool run_match(workspace *work) {
    if (!open_program(work, 0) || !open_ir(work, 0))
        return false;
    listing list = {.work = work};
    list.stream = open_memstream(&list.text, &list.size);
    if (!list.stream)
        return complain(NULL, "out of memory");
    bool ok = pdlvm_match(work->vm, work->ir, &work->options->run,
                          work->options->json ? list_as_json : list_as_text, &list) == PDLVM_OK;
    bool is_whole = !ferror(list.stream);
    is_whole = fclose(list.stream) == 0 && is_whole;
    ok = ok && (is_whole || complain(NULL, "out of memory")) &&
         write_output(work, print_listing, &list);
    free(list.text);
    return ok;
}
