/* pdlvm match: lists the matches. */
#include "cli/expectations.h"

#include <jansson.h>

typedef struct {
    workspace *work;
    FILE *stream;
    size_t count; /* of matches */
    bool is_past_first_piece;
} listing;

static pdlvm_status list_as_text(const pdlvm_match_info *match, void *user) {
    const listing *list = user;
    pdlvm_place place = pdlvm_op_place(list->work->ir, match->root);
    const char *phase = pdlvm_program_phase_name(list->work->program, match->phase);
    fprintf(list->stream, "%s:%u:%u: '%s' matches '%s' with benefit %u%s%s%s\n",
            place.file ? place.file : "", place.line, place.column,
            pdlvm_op_name(list->work->ir, match->root),
            pdlvm_program_rule_name(list->work->program, match->rule), match->benefit,
            *phase ? " in phase '" : "", phase, *phase ? "'" : "");
    return PDLVM_OK;
}

static pdlvm_status list_as_json(const pdlvm_match_info *match, void *user) {
    listing *list = user;
    pdlvm_place place = pdlvm_op_place(list->work->ir, match->root);
    const char *phase = pdlvm_program_phase_name(list->work->program, match->phase);
    json_error_t error;
    json_t *entry =
        json_pack_ex(&error, 0, "{s:s?, s:I, s:I, s:s, s:s, s:I, s:s*}", "file", place.file, "line",
                     (json_int_t)place.line, "column", (json_int_t)place.column, "op",
                     pdlvm_op_name(list->work->ir, match->root), "rule",
                     pdlvm_program_rule_name(list->work->program, match->rule), "benefit",
                     (json_int_t)match->benefit, "phase", *phase ? phase : NULL);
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

/* As JSON, the matches of all pieces form one array. */
static bool match_piece(workspace *work, pdlvm_run_options *run, void *user) {
    listing *list = user;
    const cli_options *options = work->options;
    if (list->is_past_first_piece && !options->json)
        fprintf(list->stream, "%s\n", options->marker);
    list->is_past_first_piece = true;
    return run && pdlvm_match(work->vm, work->ir, run, options->json ? list_as_json : list_as_text,
                              list) == PDLVM_OK;
}

bool run_match(workspace *work) {
    held_output held;
    if (!hold_output(&held))
        return false;
    listing list = {.work = work, .stream = held.stream};
    fputs(work->options->json ? "[" : "", held.stream);
    bool ok = for_each_piece(work, 0, match_piece, &list);
    fputs(!work->options->json ? "" : list.count ? "\n]\n" : "]\n", held.stream);
    return release_output(work, &held, expectations_finish(work, ok));
}
