/* libFuzzer's entry points. The environment's FUZZ_TARGET names the target. */
#include "engine.h"
#include "targets.h"

#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

/* Of CPU time, so that a busy or suspended machine makes no findings. */
enum { SECONDS_AN_INPUT = 10 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static fuzz_target target;

static void time_out(int signal) {
    (void)signal;
    abort();
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature */
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    target = fuzz_target_named(getenv("FUZZ_TARGET"));
    signal(SIGPROF, time_out);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = SECONDS_AN_INPUT}, NULL);
    fuzz_run(target, (const char *)data, size);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return 0;
}

typedef struct {
    size_t start, end;
} stretch;

static int is_in_word(int byte) {
    return isalnum(byte) || byte == '_' || byte == '.';
}

static int is_in_line(int byte) {
    return byte != '\n';
}

static stretch pick(const uint8_t *data, size_t size, int (*is_within)(int), uint64_t *seed) {
    size_t start = random_below(seed, size);
    while (start < size && !is_within(data[start]))
        start++;
    size_t end = start;
    while (start && is_within(data[start - 1]))
        start--;
    while (end < size && is_within(data[end]))
        end++;
    return (stretch){start, end};
}

/* Gives the new size. `with` may lie in `data`. */
static size_t replace(uint8_t *data, size_t size, size_t capacity, stretch old, const void *with,
                      size_t with_size) {
    size_t new_size = size - (old.end - old.start) + with_size;
    if (new_size > capacity)
        return size;
    buffer tail = {0};
    buffer_write(with, with_size, &tail);
    buffer_write((const char *)data + old.end, size - old.end, &tail);
    memcpy(data + old.start, tail.data, tail.size);
    buffer_clear(&tail);
    return new_size;
}

/* Puts a word in the place of another with the same sigil, which seldom breaks the syntax. */
static size_t swap_word(uint8_t *data, size_t size, size_t capacity, uint64_t *seed) {
    stretch old = pick(data, size, is_in_word, seed), new = old;
    for (int tries = 0; tries < 16; tries++) {
        new = pick(data, size, is_in_word, seed);
        if (old.start && new.start && data[old.start - 1] == data[new.start - 1])
            break;
    }
    return replace(data, size, capacity, old, data + new.start, new.end - new.start);
}

static size_t put_edge_number(uint8_t *data, size_t size, size_t capacity, uint64_t *seed) {
    static const char *const numbers[] = {"0",
                                          "1",
                                          "2",
                                          "-1",
                                          "64",
                                          "65",
                                          "65536",
                                          "2147483647",
                                          "2147483648",
                                          "4294967295",
                                          "4294967296",
                                          "9223372036854775807",
                                          "-9223372036854775808",
                                          "18446744073709551615"};
    const char *number = numbers[random_below(seed, LENGTH_OF(numbers))];
    return replace(data, size, capacity, pick(data, size, isdigit, seed), number, strlen(number));
}

/* Copies a line to the start of another, or drops one. */
static size_t move_line(uint8_t *data, size_t size, size_t capacity, uint64_t *seed) {
    stretch line = pick(data, size, is_in_line, seed);
    line.end += line.end < size;
    if (random_below(seed, 2))
        return replace(data, size, capacity, line, "", 0);
    size_t at = pick(data, size, is_in_line, seed).start;
    return replace(data, size, capacity, (stretch){at, at}, data + line.start,
                   line.end - line.start);
}

/* An image's sections have sizes, so one that keeps its own gets furthest. */
static void nudge_byte(uint8_t *data, size_t size, uint64_t *seed) {
    uint8_t *byte = data + random_below(seed, fuzz_first_part_size((const char *)data, size));
    uint32_t way = random_below(seed, 4);
    *byte = (uint8_t)(way == 0   ? random_below(seed, 128)
                      : way == 1 ? random_below(seed, 8)
                                 : *byte + random_below(seed, 5) - 2);
}

/* Most of libFuzzer's own changes end in a syntax error, so many are of kinds that do not. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned first_seed) {
    uint64_t seed = first_seed;
    uint32_t way = random_below(&seed, 10);
    if (!size || size > capacity || way < 4)
        return LLVMFuzzerMutate(data, size, capacity);
    if (target == FUZZ_IMAGE && way < 9) {
        nudge_byte(data, size, &seed);
        return size;
    }
    return (way < 6   ? move_line
            : way < 7 ? put_edge_number
                      : swap_word)(data, size, capacity, &seed);
}
