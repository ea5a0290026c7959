/* The module borrows its code and texts from the image. No count is believed unless bytes are left
 * for that many items, so memory grows with the image's size. What the tables mean is left to the
 * verifier. */
#include "base/hash.h"
#include "bytecode/guards.h"
#include "bytecode/image.h"
#include "bytecode/image_places.h"

/* A failure sticks, and numbers then read as 0, so each section is checked once. */
typedef struct {
    job *job;
    bc_module *module;
    byte_reader bytes;
    bool is_broken;
    uint32_t version, flags;
} image_reader;

static uint32_t give_up(image_reader *self) {
    self->is_broken = true;
    self->bytes.at = self->bytes.end;
    return 0;
}

static ALWAYS_INLINE uint32_t take_number(image_reader *self) {
    uint32_t number;
    return LIKELY(leb_read(&self->bytes, &number)) ? number : give_up(self);
}

static ALWAYS_INLINE uint32_t take_change(image_reader *self, uint32_t *last) {
    return LIKELY(leb_read_change(&self->bytes, last)) ? *last : give_up(self);
}

static size_t bytes_left(const image_reader *self) {
    return (size_t)(self->bytes.end - self->bytes.at);
}

static uint32_t take_count(image_reader *self, size_t least_item_size) {
    uint32_t count = take_number(self);
    return count <= bytes_left(self) / least_item_size ? count : give_up(self);
}

static uint8_t *take_bytes(image_reader *self, uint64_t wanted, uint32_t *size) {
    *size = wanted <= bytes_left(self) ? (uint32_t)wanted : give_up(self);
    self->bytes.at += *size;
    return (uint8_t *)self->bytes.at - *size;
}

static inline char *take_string(image_reader *self, uint32_t *size) {
    const char *string = read_sized_string(&self->bytes, size);
    if (!string)
        *size = give_up(self);
    return string ? (char *)string : self->module->image.text;
}

/* Reads a table's count, and makes room for its items. */
#define OPEN_TABLE(self, table, count, least_item_size) \
    ((count) = take_count((self), (least_item_size)),   \
     (void)VEC_PREPARE((self)->job, (table), (count)),  \
     (count) = job_ok((self)->job) ? (count) : 0)

static void read_definitions(image_reader *self) {
    bc_module *module = self->module;
    uint32_t count, size;
    for (OPEN_TABLE(self, &module->definitions, count, 4); count; count--) {
        char *name = take_string(self, &size);
        char *text = take_string(self, &size);
        module->definitions.items[module->definitions.count++] =
            (included_definitions){name, size ? text : NULL, size};
    }
}

static void read_constants(image_reader *self) {
    bc_module *module = self->module;
    module->texts.items = module->image.text;
    module->texts.count = module->image.size;
    uint32_t count, size;
    for (OPEN_TABLE(self, &module->constants, count, 3); count; count--) {
        uint32_t kind = take_number(self);
        uint32_t start = (uint32_t)(take_string(self, &size) - module->texts.items);
        module->constants.items[module->constants.count++] =
            (bc_constant){(item_kind)(kind <= KIND_MASK ? kind : give_up(self)), start, size};
    }
}

static void read_defined_ops(image_reader *self) {
    bc_module *module = self->module;
    if (!(self->flags & IMAGE_HAS_DEFINED_OPS))
        return;
    uint32_t count;
    for (OPEN_TABLE(self, &module->defined_ops, count, 1); count; count--) {
        uint32_t name = take_number(self);
        module->defined_ops.items[module->defined_ops.count++] =
            name < module->constants.count ? name : give_up(self);
    }
}

/* Each function's parts follow those of the one before, so none can overlap. */
static void read_functions(image_reader *self) {
    bc_module *module = self->module;
    uint64_t registers = 0, instructions = 0, code_size = 0;
    uint32_t count;
    for (OPEN_TABLE(self, &module->functions, count, 6); count; count--) {
        bc_function *function = &module->functions.items[module->functions.count++];
        function->procedure_name = take_number(self);
        function->is_constraint =
            self->version > 1 && function->procedure_name && take_number(self);
        function->parameter_count = take_number(self);
        function->register_count = take_number(self);
        function->result_count = take_number(self);
        function->instruction_count = take_number(self);
        function->code_size = take_number(self);
        function->first_register = (uint32_t)registers;
        function->first_origin = (uint32_t)instructions;
        function->code_start = (uint32_t)code_size;
        registers += (uint64_t)function->register_count + function->result_count;
        instructions += function->instruction_count;
        code_size += function->code_size;
    }
    module->matcher = take_number(self);
    module->registers.items = take_bytes(self, registers, &module->registers.count);
    module->code.items = take_bytes(self, code_size, &module->code.count);
    if (instructions > module->code.count)
        give_up(self);
    else
        module->origins.count = (uint32_t)instructions;
}

static void append_list(image_reader *self, id_vec *numbers) {
    for (uint32_t count = take_count(self, 1);
         count && VEC_PUSH(self->job, numbers, take_number(self));)
        count--;
}

static void read_phases(image_reader *self) {
    bc_module *module = self->module;
    if (!(self->flags & IMAGE_HAS_PHASES)) {
        (void)(VEC_PUSH(self->job, &module->phases, (bc_phase){.settings.driver = DRIVER_OF_RUN}) &&
               VEC_PUSH(self->job, &module->schedule, STEP_RUN));
        return;
    }
    uint32_t count;
    for (OPEN_TABLE(self, &module->phases, count, 4); count; count--) {
        bc_phase *phase = &module->phases.items[module->phases.count++];
        phase->name = take_number(self);
        phase->settings.driver = take_number(self);
        phase->settings.clean_up = take_number(self);
        append_list(self, &module->phase_procedures);
        phase->procedures_end = module->phase_procedures.count;
    }
    append_list(self, &module->schedule);
}

static void read_parameters(image_reader *self) {
    parameter_list *parameters = &self->module->parameters;
    uint32_t count = 0, size;
    if (self->flags & IMAGE_HAS_PARAMETERS)
        OPEN_TABLE(self, parameters, count, 4);
    for (; count; count--) {
        const char *name = take_string(self, &size), *value = take_string(self, &size);
        parameters->items[parameters->count++] = (parameter){name, .value = size ? value : NULL};
    }
}

static void read_guards_of_phase(image_reader *self) {
    id_vec *guards = &self->module->guards;
    uint32_t branch = 0;
    for (uint32_t count = take_count(self, 3);
         count && VEC_RESERVE(self->job, guards, GUARD_CONSTANTS + FEATURE_COUNT); count--) {
        guards->items[guards->count++] = take_change(self, &branch);
        uint32_t features = take_number(self);
        uint32_t flags = take_number(self);
        if (features > FEATURE_BITS || flags > GUARD_BITS >> FEATURE_COUNT)
            features = flags = give_up(self);
        guards->items[guards->count++] = features | flags << FEATURE_COUNT;
        for (; features; features &= features - 1)
            guards->items[guards->count++] = take_number(self);
    }
}

static void read_guards(image_reader *self) {
    bc_module *module = self->module;
    for (uint32_t phase = 0; phase < module->phases.count; phase++) {
        read_guards_of_phase(self);
        module->phases.items[phase].guards_end = module->guards.count;
    }
}

static void read_rules(image_reader *self) {
    bc_module *module = self->module;
    uint32_t count, name = 0, rewriter = 0;
    for (OPEN_TABLE(self, &module->rules, count, 2); count; count--) {
        bc_rule *rule = &module->rules.items[module->rules.count++];
        rule->name = take_change(self, &name);
        rule->rewriter = take_change(self, &rewriter);
    }
}

static void read_sources(image_reader *self) {
    bc_module *module = self->module;
    uint32_t count, size;
    for (OPEN_TABLE(self, &module->sources, count, 3); count; count--) {
        uint32_t index = module->sources.count++;
        char *name = take_string(self, &size);
        uint32_t includer = take_number(self);
        module->sources.items[index] =
            (source_file){{.name = name}, includer != 0, {includer - 1, index}};
    }
}

static void read_places(image_reader *self) {
    bc_module *module = self->module;
    uint32_t size, source_count = module->sources.count;
    image_place_counts counts = {.places =
                                     source_count + module->rules.count + module->origins.count};
    counts.lines = take_number(self);
    counts.text_size = take_number(self);
    const uint8_t *packed = take_bytes(self, take_number(self), &size);
    module->places = image_places_open(self->job, (byte_reader){packed, packed + size}, counts);
    if (!module->places)
        give_up(self);
    for (uint32_t i = 0; i < module->rules.count; i++)
        module->rules.items[i].origin = (origin){.offset = source_count + i};
}

static uint64_t load_little_endian(const char *from, size_t size) {
    uint64_t number = 0;
    while (size--)
        number = number << 8 | (uint8_t)from[size];
    return number;
}

#define REFUSE(job, ...) JOB_FAIL(job, PDLVM_ERR_INVALID_RULES, NOWHERE, __VA_ARGS__)

static bool check_header(job *job, const char *image, uint32_t size) {
    if (!size)
        return REFUSE(job, "the file is empty, so it is no bytecode image");
    if (memcmp(image, IMAGE_MAGIC, size < IMAGE_AT_VERSION ? size : IMAGE_AT_VERSION) != 0)
        return memcmp(image, IMAGE_MAGIC, strcspn(IMAGE_MAGIC, "\r")) == 0
                   ? REFUSE(job,
                            "the image is damaged: its line ends were changed, as if it were text")
                   : REFUSE(job, "this is not a bytecode image: it lacks the magic number that "
                                 "`pdlvm compile` writes");
    if (size < IMAGE_HEADER_SIZE)
        return REFUSE(job, "the image is truncated: it ends within its header");
    uint32_t version = (uint32_t)load_little_endian(image + IMAGE_AT_VERSION, sizeof version);
    if (!version)
        return REFUSE(job, "the image is damaged: its version is 0");
    if (version > IMAGE_VERSION)
        return REFUSE(job,
                      "the image is of version %u, newer than the %d that pdlvm " PDLVM_VERSION
                      " reads; compile the rules again, or use a later pdlvm",
                      version, IMAGE_VERSION);
    uint32_t stated = (uint32_t)load_little_endian(image + IMAGE_AT_SIZE, sizeof stated);
    if (size != stated)
        return REFUSE(job, "the image is %s: it has %u bytes, but its header says %u",
                      size < stated ? "truncated" : "damaged", size, stated);
    return hash_bytes(image + IMAGE_HEADER_SIZE, size - IMAGE_HEADER_SIZE, 0) ==
               load_little_endian(image + IMAGE_AT_CHECKSUM, sizeof(uint64_t)) ||
           REFUSE(job, "the image is damaged: its checksum does not match");
}

static void read_flags(image_reader *self) {
    uint32_t flags = take_number(self);
    self->module->is_probe = flags & IMAGE_IS_PROBE;
    self->flags = flags;
    if (flags & ~(uint32_t)IMAGE_FLAGS)
        give_up(self);
}

static void read_probe(image_reader *self) {
    uint32_t size = 0;
    if (self->flags & IMAGE_HAS_PROBE)
        self->module->probe_image.data = take_string(self, &size);
    self->module->probe_image.size = size;
}

bool bc_read_image(job *job, bc_module *module) {
    static const struct {
        const char *name;
        void (*read)(image_reader *self);
    } sections[] = {{"flags", read_flags},           {"definitions", read_definitions},
                    {"constants", read_constants},   {"defined ops", read_defined_ops},
                    {"functions", read_functions},   {"phases", read_phases},
                    {"parameters", read_parameters}, {"guards", read_guards},
                    {"rules", read_rules},           {"sources", read_sources},
                    {"places", read_places},         {"explanations", read_probe}};
    if (!check_header(job, module->image.text, module->image.size))
        return false;
    const uint8_t *bytes = (const uint8_t *)module->image.text;
    image_reader self = {job, module,
                         .bytes = {bytes + IMAGE_HEADER_SIZE, bytes + module->image.size},
                         .version = (uint32_t)load_little_endian(
                             module->image.text + IMAGE_AT_VERSION, sizeof self.version)};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        sections[i].read(&self);
        if (self.is_broken || !job_ok(job))
            return BC_MALFORMED(job, "the image's %s are cut short or out of range",
                                sections[i].name);
    }
    return !bytes_left(&self) || BC_MALFORMED(job, "bytes follow the image's last section");
}

bool bc_require_probe(job *job, const bc_module *module) {
    return module->is_probe || module->probe_image.size ||
           JOB_FAIL(job, PDLVM_ERR_ARGUMENT, (pdlvm_place){.file = module->image.name},
                    "this image cannot be explained; give its rule files instead, or make it "
                    "with `pdlvm compile --explainable`");
}
