#include "mlir/terms.h"

#include "ir/term_arguments.h"
#include "mlir/term_reading.h"
#include "mlir/term_writing.h"

void mlir_write_term(text *out, term_id type_or_attribute) {
    term_writer writer;
    term_writer_open(&writer, out);
    write_aliases_within(&writer, type_or_attribute, ' ');
    write_term(&writer, type_or_attribute);
    term_writer_close(&writer);
}

static bool at_alias_definition(scanner *in) {
    const char *start = in->at;
    if (*start != '#' && *start != '!')
        return false;
    scan_resume(in, start + peek_sigil_name(start).size);
    bool is_definition = *in->at == '=';
    in->at = start;
    return is_definition;
}

static term_id read_whole(job *job, const char *data, size_t size, term_id (*read)(term_reader *)) {
    source loaded;
    if (!source_load(job, &(pdlvm_input){.text = data, .size = size}, &loaded))
        return 0;
    term_reader reader;
    term_reader_open(&reader, job, &loaded);
    /* All lone terms count as one text, so that they can share a distinct attribute. */
    reader.origin_is_set = true;
    while (at_alias_definition(&reader.in) && read_alias_definition(&reader))
        continue;
    term_id result = job_ok(job) ? read(&reader) : 0;
    if (result && !scan_at_end(&reader.in))
        result = SCAN_EXPECTED(&reader.in, "the end of the text");
    term_reader_close(&reader);
    source_free(job, &loaded);
    return result;
}

term_id mlir_read_type(job *job, const char *data, size_t size) {
    return read_whole(job, data, size, read_type);
}

term_id mlir_read_attribute(job *job, const char *data, size_t size) {
    return read_whole(job, data, size, read_attribute);
}

pdlvm_status pdlvm_type_parse(pdlvm_context *context, const char *text, pdlvm_type *out) {
    job job = context_job(context);
    out->id = require_pointer(&job, text, 1, "text") ? mlir_read_type(&job, text, strlen(text)) : 0;
    return job.status;
}

pdlvm_status pdlvm_attr_parse(pdlvm_context *context, const char *text, pdlvm_attr *out) {
    job job = context_job(context);
    out->id =
        require_pointer(&job, text, 1, "text") ? mlir_read_attribute(&job, text, strlen(text)) : 0;
    return job.status;
}

static pdlvm_status print_term(job *job, term_id printed, pdlvm_writer writer, void *user) {
    text out = {.job = job, .writer = writer, .writer_user = user};
    if (printed && job_check_writer(job, writer))
        mlir_write_term(&out, printed);
    text_finish(&out);
    return job->status;
}

pdlvm_status pdlvm_type_print(const pdlvm_context *context, pdlvm_type type, pdlvm_writer writer,
                              void *user) {
    job job = context_job(context);
    return print_term(&job, require_type(&job, type), writer, user);
}

pdlvm_status pdlvm_attr_print(const pdlvm_context *context, pdlvm_attr attr, pdlvm_writer writer,
                              void *user) {
    job job = context_job(context);
    return print_term(&job, require_attr(&job, attr), writer, user);
}
