/* Built-ins that give numbers another type. */
#include "builtins/number.h"
#include "builtins/shapes.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Rounds towards zero. False if the outcome needs more than the type's bits. */
static bool real_to_integer(double real, const number_type *type, bigint value) {
    int length = 0;
    double fraction = frexp(real < 0 ? -real : real, &length);
    bigint_set(value, 0);
    if (!isfinite(real) || length <= 0)
        return isfinite(real);
    if ((uint32_t)length > type->width || (real < 0 && !type->is_signed))
        return false;
    bigint_set(value, (uint64_t)ldexp(fraction, DBL_MANT_DIG));
    if (length < DBL_MANT_DIG)
        bigint_shift_right(value, (size_t)(DBL_MANT_DIG - length));
    else
        bigint_shift_left(value, (size_t)(length - DBL_MANT_DIG));
    bool is_lowest = real < 0 && bigint_popcount(value) == 1;
    if (real < 0)
        bigint_negate(value);
    return !type->is_signed || (uint32_t)length < type->width || is_lowest;
}

static pdlvm_status cast_element(computation *self, const uint8_t *from, const uint8_t *same,
                                 uint8_t *result) {
    (void)same;
    const number_type *source = &self->left.element, *target = &self->result;
    bigint integer = self->space.left;
    bool is_exact;
    double real = source->format ? load_real(source, from, &is_exact) : 0;
    if (!source->format)
        load_integer(integer, source, from);
    if (!source->format && target->format)
        real = integer_to_real(integer, target->width < 64 ? DBL_MANT_DIG : 64, &is_exact);
    if (source->format && !target->format && !real_to_integer(real, target, integer))
        return pdlvm_call_decline(self->call->call, "the float is out of the integer's range");
    if (target->format)
        store_real(target, real, result);
    else
        bigint_store(integer, result, target->width);
    return PDLVM_OK;
}

static pdlvm_status keep_element(computation *self, const uint8_t *from, const uint8_t *same,
                                 uint8_t *result) {
    (void)same;
    const number_type *source = &self->left.element;
    bool is_exact;
    if (source->type.id == self->result.type.id) {
        memcpy(result, from, source->size);
        return PDLVM_OK;
    }
    if (source->format)
        return store_exact_real(self->call, &self->result, load_real(source, from, &is_exact),
                                result);
    bigint integer = load_integer(self->space.left, source, from);
    int64_t value = (int64_t)integer.words[0];
    bool is_negative = bigint_is_negative(integer);
    if (is_negative)
        bigint_invert(integer);
    if (bigint_bit_length(integer) > 63)
        return pdlvm_call_decline(self->call->call, "the integer does not fit i64");
    return store_exact(self->call, &self->result, value, result);
}

static bool have_one_shape(const pdlvm_context *context, pdlvm_type one, pdlvm_type other) {
    size_t rank = pdlvm_type_rank(context, one);
    for (size_t i = 0; i < rank; i++)
        if (pdlvm_type_dim(context, one, i) != pdlvm_type_dim(context, other, i))
            return false;
    return rank == pdlvm_type_rank(context, other);
}

static pdlvm_status open_conversion(invocation *self, pdlvm_attr from, pdlvm_type type,
                                    computation *opened) {
    opened->call = self;
    PROPAGATE(number_read(self, from, &opened->left));
    opened->right = opened->left;
    PROPAGATE(number_type_read(self, element_or_self(self, type), &opened->result));
    if (type.id != opened->result.type.id)
        PROPAGATE(require_constant_type(self, type));
    REQUIRE(opened->left.count == 1 || have_one_shape(self->context, opened->left.type, type),
            "the type has another shape than the elements");
    return PDLVM_OK;
}

static pdlvm_status require_convertible(const invocation *self, const number_type *type) {
    REQUIRE(!type->format || type->width <= 64, "floats wider than f64 cannot be converted");
    return PDLVM_OK;
}

static pdlvm_status cast(invocation *self) {
    computation work;
    pdlvm_type type = type_argument(self, 1);
    PROPAGATE(open_conversion(self, attr_argument(self, 0), type, &work));
    PROPAGATE(require_convertible(self, &work.left.element));
    if (work.result.format)
        PROPAGATE(require_computable(self, &work.result));
    return compute_all(&work, cast_element, type, words_of(&work));
}

static pdlvm_status number_attr(invocation *self) {
    computation work;
    pdlvm_type type = type_argument(self, 0);
    PROPAGATE(open_conversion(self, attr_argument(self, 1), type, &work));
    PROPAGATE(require_convertible(self, &work.left.element));
    /* `true` is 1 here, as it is wherever an integer is read as a count. */
    work.left.element.is_signed &=
        work.left.element.width != 1 ||
        pdlvm_type_signedness(self->context, work.left.element.type) == PDLVM_SIGNED;
    return compute_all(&work, keep_element, type, words_of(&work));
}

static pdlvm_status copy_element(computation *self, const uint8_t *from, const uint8_t *same,
                                 uint8_t *result) {
    (void)same;
    memcpy(result, from, self->result.size);
    return PDLVM_OK;
}

static pdlvm_status bitcast(invocation *self) {
    computation work;
    pdlvm_type type = type_argument(self, 1);
    PROPAGATE(open_conversion(self, attr_argument(self, 0), type, &work));
    REQUIRE(work.left.element.width == work.result.width, "the type has another number of bits");
    return compute_all(&work, copy_element, type, words_of(&work));
}

const builtin conversion_builtins[] = {
    {"cast", "attr, type -> attr", cast, SIGNED, CONSTRAINT},
    {"cast_unsigned", "attr, type -> attr", cast, UNSIGNED, CONSTRAINT},
    {"bitcast", "attr, type -> attr", bitcast, 0, CONSTRAINT},
    {"number_attr", "type, attr -> attr", number_attr, 0, CONSTRAINT},
    {0},
};
