#include "targets.h"

#include "bytecode/image.h"
#include "round_trip.h"
#include "rule_runs.h"
#include "sample_ops.h"

#include <stdlib.h>
#include <string.h>

const char *const fuzz_target_names[] = {"mlir", "pdll", "gtir", "dialect", "image"};

fuzz_target fuzz_target_named(const char *name) {
    for (fuzz_target target = 0; name && target < FUZZ_COUNT; target++)
        if (strcmp(name, fuzz_target_names[target]) == 0)
            return target;
    fprintf(stderr, "the fuzz targets are mlir, pdll, gtir, dialect and image\n");
    exit(2);
}

static size_t offset_of(const char *wanted, const char *data, size_t size) {
    size_t wanted_size = strlen(wanted);
    for (const char *at = data, *end = data + size; (at = memchr(at, *wanted, (size_t)(end - at)));
         at++)
        if ((size_t)(end - at) >= wanted_size && memcmp(at, wanted, wanted_size) == 0)
            return (size_t)(at - data);
    return size;
}

size_t fuzz_first_part_size(const char *data, size_t size) {
    return offset_of(PART_SEPARATOR, data, size);
}

static pdlvm_input take_part(pdlvm_input *rest, const char *name) {
    pdlvm_input part = {name, rest->text, .size = fuzz_first_part_size(rest->text, rest->size)};
    size_t taken = part.size < rest->size ? part.size + strlen(PART_SEPARATOR) : part.size;
    rest->text += taken;
    rest->size -= taken;
    return part;
}

static rule_trial take_trial(pdlvm_input *rest, const char *rules_name) {
    rule_trial trial = {.rules = take_part(rest, rules_name)};
    trial.ir = take_part(rest, "in.mlir");
    trial.included = take_part(rest, NULL);
    return trial;
}

static void fuzz_mlir(pdlvm_input input) {
    rule_trial trial = take_trial(&input, "rules.mlir");
    session *self = session_open();
    check_mlir_text(self, &trial.rules);
    session_close(self);
    if (offset_of("pdl", trial.rules.text, trial.rules.size) < trial.rules.size)
        check_rules(&trial);
}

static void fuzz_pdll(pdlvm_input input) {
    rule_trial trial = take_trial(&input, "rules.pdll");
    check_for_editor(&trial);
    check_rules(&trial);
}

static void fuzz_gtir(pdlvm_input input) {
    session *self = session_open();
    pdlvm_ir *ir;
    if (succeeded(self, pdlvm_gtir_read(self->context, &input, NULL, &ir))) {
        must_succeed(self, pdlvm_ir_verify(ir), "GTIR is read as valid IR", NULL);
        require(check_gtir_round_trip(self, ir), "GTIR that was read can be printed");
        apply_briefly(self, self->tuple_rules, ir);
        (void)check_gtir_round_trip(self, ir); /* a map over unknown types may be left half done */
    }
    pdlvm_ir_destroy(ir);
    session_close(self);
}

static void fuzz_dialect(pdlvm_input input) {
    pdlvm_input dialect = take_part(&input, "in.dialect");
    pdlvm_input ops = take_part(&input, "in.mlir");
    session *self = session_open();
    if (succeeded(self, pdlvm_dialect_load(self->context, &dialect))) {
        check_mlir_text(self, &ops);
        check_sample_ops(self);
        check_constraints(self);
    }
    session_close(self);
}

static void fuzz_image(pdlvm_input input) {
    rule_trial trial = take_trial(&input, "rules.pdlbc");
    buffer image = {0};
    buffer_write(trial.rules.text, trial.rules.size, &image);
    if (image.size >= IMAGE_HEADER_SIZE)
        bc_seal_image(image.data, (uint32_t)image.size);
    trial.rules.text = image.data;
    check_image(&trial);
    buffer_clear(&image);
}

void fuzz_run(fuzz_target target, const char *data, size_t size) {
    static void (*const run[])(pdlvm_input) = {fuzz_mlir, fuzz_pdll, fuzz_gtir, fuzz_dialect,
                                               fuzz_image};
    /* An input without a text would name a file. */
    run[target]((pdlvm_input){"in", size ? data : "", .size = size});
}
