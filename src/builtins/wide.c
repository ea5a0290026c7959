#include "builtins/wide.h"

int wide_compare(wide left, wide right) {
    if (wide_is_negative(left) != wide_is_negative(right))
        return wide_is_negative(left) ? -1 : 1;
    for (size_t i = left.count; i--;)
        if (left.words[i] != right.words[i])
            return left.words[i] < right.words[i] ? -1 : 1;
    return 0;
}

static size_t word_bit_length(uint64_t word) {
    size_t length = 0;
    for (unsigned step = 32; step; step /= 2)
        if (word >> step) {
            word >>= step;
            length += step;
        }
    return length + (size_t)word;
}

size_t wide_bit_length(wide value) {
    size_t top = value.count - 1;
    while (top && !value.words[top])
        top--;
    return top * 64 + word_bit_length(value.words[top]);
}

size_t wide_popcount(wide value) {
    size_t ones = 0;
    for (size_t i = 0; i < value.count; i++)
        for (uint64_t word = value.words[i]; word; word &= word - 1)
            ones++;
    return ones;
}

size_t wide_trailing_zeros(wide value) {
    size_t low = 0;
    while (!value.words[low])
        low++;
    return low * 64 + word_bit_length(~value.words[low] & (value.words[low] - 1));
}

void wide_set(wide value, uint64_t word) {
    for (size_t i = 0; i < value.count; i++)
        value.words[i] = i ? 0 : word;
}

void wide_invert(wide value) {
    for (size_t i = 0; i < value.count; i++)
        value.words[i] = ~value.words[i];
}

void wide_increment(wide value) {
    for (size_t i = 0; i < value.count; i++)
        if (++value.words[i])
            return;
}

void wide_negate(wide value) {
    wide_invert(value);
    wide_increment(value);
}

bool wide_take_sign(wide value) {
    bool is_negative = wide_is_negative(value);
    if (is_negative)
        wide_negate(value);
    return is_negative;
}

/* With `flip` all ones it subtracts, as -x is ~x + 1. */
static void add_flipped(wide left, wide right, uint64_t flip) {
    bool carry = flip;
    for (size_t i = 0; i < left.count; i++) {
        uint64_t before = left.words[i];
        left.words[i] += (right.words[i] ^ flip) + carry;
        carry = carry ? left.words[i] <= before : left.words[i] < before;
    }
}

void wide_add(wide left, wide right) {
    add_flipped(left, right, 0);
}

void wide_subtract(wide left, wide right) {
    add_flipped(left, right, UINT64_MAX);
}

void wide_shift_left(wide value, size_t bits) {
    size_t skipped = bits / 64, rest = bits % 64;
    for (size_t i = value.count; i--;) {
        uint64_t high = i >= skipped ? value.words[i - skipped] : 0;
        uint64_t low = i > skipped ? value.words[i - skipped - 1] : 0;
        value.words[i] = rest ? high << rest | low >> (64 - rest) : high;
    }
}

void wide_shift_right(wide value, size_t bits) {
    size_t skipped = bits / 64, rest = bits % 64;
    uint64_t fill = wide_is_negative(value) ? UINT64_MAX : 0;
    for (size_t i = 0; i < value.count; i++) {
        uint64_t low = i + skipped < value.count ? value.words[i + skipped] : fill;
        uint64_t high = i + skipped + 1 < value.count ? value.words[i + skipped + 1] : fill;
        value.words[i] = rest ? low >> rest | high << (64 - rest) : low;
    }
}

/* The upper word of a product, from halves, since C11 has no wider type. */
static uint64_t high_product(uint64_t left, uint64_t right) {
    uint64_t left_low = left & UINT32_MAX, left_high = left >> 32;
    uint64_t right_low = right & UINT32_MAX, right_high = right >> 32;
    uint64_t first = left_high * right_low + (left_low * right_low >> 32);
    uint64_t second = left_low * right_high + (first & UINT32_MAX);
    return left_high * right_high + (first >> 32) + (second >> 32);
}

void wide_multiply(wide product, wide left, wide right) {
    wide_set(product, 0);
    for (size_t i = 0; i < left.count; i++) {
        uint64_t carry = 0;
        for (size_t j = 0; left.words[i] && i + j < product.count; j++) {
            uint64_t low = left.words[i] * right.words[j] + carry;
            carry = high_product(left.words[i], right.words[j]) + (low < carry);
            product.words[i + j] += low;
            carry += product.words[i + j] < low;
        }
    }
}

void wide_divide(wide quotient, wide dividend, wide divisor) {
    size_t length = wide_bit_length(dividend), divisor_length = wide_bit_length(divisor);
    wide_set(quotient, 0);
    if (length < divisor_length)
        return;
    if (length <= 64) {
        quotient.words[0] = dividend.words[0] / divisor.words[0];
        dividend.words[0] %= divisor.words[0];
        return;
    }
    size_t bit = length - divisor_length + 1;
    wide_shift_left(divisor, bit - 1);
    while (bit--) {
        if (wide_compare(dividend, divisor) >= 0) {
            wide_subtract(dividend, divisor);
            quotient.words[bit / 64] |= (uint64_t)1 << bit % 64;
        }
        wide_shift_right(divisor, bit ? 1 : 0);
    }
}
