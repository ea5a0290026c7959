#include "pdlvm/text.h"

#include "ir/handle.h"
#include "ir/verify.h"
#include "mlir/module.h"
#include "mlir/op_printer.h"

pdlvm_status pdlvm_ir_read(pdlvm_context *context, const pdlvm_input *input,
                           const pdlvm_read_options *options, pdlvm_ir **ir) {
    *ir = NULL;
    job job = context_job(context);
    pdlvm_read_options chosen;
    if (!job_read_options(&job, options, &chosen, sizeof chosen) ||
        !job_check_flags(&job, chosen.flags, PDLVM_READ_UNVERIFIED))
        return job.status;
    pdlvm_ir *read = mlir_load_text(&job, input);
    if (read && mlir_read_module(&job, read, chosen.jobs) &&
        ((chosen.flags & PDLVM_READ_UNVERIFIED) || ir_verify_on_threads(&job, read, chosen.jobs)))
        *ir = read;
    else
        pdlvm_ir_destroy(read);
    return job.status;
}

pdlvm_status pdlvm_op_print(const pdlvm_ir *ir, pdlvm_op op, const pdlvm_print_options *options,
                            pdlvm_writer writer, void *user) {
    job job = context_job(ir->context);
    const ir_node *node = node_of_op(ir, op);
    pdlvm_print_options chosen;
    if (!node->id)
        (void)JOB_FAIL(&job, PDLVM_ERR_ARGUMENT, NOWHERE, "the op to print is none, or was erased");
    else if (job_check_writer(&job, writer) &&
             job_read_options(&job, options, &chosen, sizeof chosen) &&
             job_check_flags(&job, chosen.flags, PDLVM_PRINT_GENERIC | PDLVM_PRINT_LOCATIONS))
        mlir_print(&job, ir, node, &chosen, writer, user);
    return job.status;
}

pdlvm_status pdlvm_ir_print(const pdlvm_ir *ir, const pdlvm_print_options *options,
                            pdlvm_writer writer, void *user) {
    return pdlvm_op_print(ir, pdlvm_ir_root(ir), options, writer, user);
}
