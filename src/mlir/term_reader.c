/* The reader's state: its aliases, and a cache of spellings.
 *
 * Files repeat a few short types, names and attributes. So the reader guesses where the next one
 * ends, and looks that text up before it parses or interns anything. A guess is remembered only
 * when parsing ends exactly there, so a wrong one costs time and nothing else. */
#include "mlir/term_reading.h"
#include "mlir/word_table.h"

#include <stddef.h>

enum { LONGEST_SPELLING = 96 };

/* An attribute whose type is fixed beforehand has the role AS_ATTRIBUTE plus that type. */
typedef uint32_t spelling_role;
enum { AS_NAME = 1, AS_TYPE, AS_ATTRIBUTE };

void term_reader_open(term_reader *reader, job *job, const source *source) {
    uint32_t used = 1;
    while (used < SPELLING_CACHE_SIZE && used < source->size)
        used *= 2;
    memset(reader, 0, offsetof(term_reader, spellings) + used * sizeof *reader->spellings);
    reader->epoch = 1;
    reader->spelling_mask = used - 1;
    reader->bytes.job = job;
    reader->setting.home = source;
    scanner_open(&reader->in, job, source);
}

void term_reader_close(term_reader *reader) {
    job *job = reader->in.job;
    VEC_FREE(job, &reader->body_aliases);
    map_free(job, &reader->aliases);
    map_free(job, &reader->body_alias_names);
    map_free(job, &reader->distinct_numbers);
    map_free(job, &reader->distincts_in_bodies);
    resource_table_free(job, &reader->resources);
    map_free(job, &reader->trailer_ends);
    VEC_FREE(job, &reader->references);
    VEC_FREE(job, &reader->ids);
    VEC_FREE(job, &reader->entries);
    VEC_FREE(job, &reader->dims);
    VEC_FREE(job, &reader->scalable);
    text_finish(&reader->bytes);
    scanner_close(&reader->in);
}

static ALWAYS_INLINE known_spelling *slot_for(term_reader *reader, slice guess,
                                              spelling_role role) {
    return &reader->spellings[word_hash(word_key(guess) + role) & reader->spelling_mask];
}

static ALWAYS_INLINE bool holds(const term_reader *reader, const known_spelling *slot, slice guess,
                                spelling_role role) {
    return slot->key == word_key(guess) && slot->size == guess.size && slot->role == role &&
           (guess.size <= WORD_BYTES ||
            bytes_equal(reader->in.source->text + slot->offset, guess.data, guess.size));
}

static term_id remember(term_reader *reader, known_spelling *slot, slice guess, spelling_role role,
                        term_id read) {
    if (read)
        *slot = (known_spelling){word_key(guess), scan_offset(&reader->in, guess.data),
                                 (uint32_t)guess.size, role, read};
    return read;
}

static term_id name_at(term_reader *reader, slice bytes) {
    known_spelling *slot = slot_for(reader, bytes, AS_NAME);
    if (LIKELY(holds(reader, slot, bytes, AS_NAME)))
        return slot->term;
    term_id name = name_intern(reader->in.job, bytes.data, bytes.size);
    return remember(reader, slot, bytes, AS_NAME, name);
}

/* A name is no type, so this role is that of no attribute. */
term_id recall_body(term_reader *reader, term_id name, slice body) {
    const known_spelling *slot = slot_for(reader, body, AS_ATTRIBUTE + name);
    return holds(reader, slot, body, AS_ATTRIBUTE + name) ? slot->term : 0;
}

void remember_body(term_reader *reader, term_id name, slice body, term_id read) {
    remember(reader, slot_for(reader, body, AS_ATTRIBUTE + name), body, AS_ATTRIBUTE + name, read);
}

term_id read_name(term_reader *reader, const char *what) {
    slice word = scan_take_word(&reader->in);
    return word.size ? name_at(reader, word) : scan_expect_name(&reader->in, what);
}

enum { OPENS = 1, CLOSES, SEPARATES, ENDS_GUESS };

/* A guess stays within a line and out of comments. Nor does it hold an alias, since what one means
 * in a dialect's body depends on whether it is defined yet. */
static const uint8_t punctuation[256] = {
    ['<'] = OPENS,       ['('] = OPENS,       ['['] = OPENS,      ['{'] = OPENS,
    ['>'] = CLOSES,      [')'] = CLOSES,      [']'] = CLOSES,     ['}'] = CLOSES,
    [','] = SEPARATES,   ['#'] = ENDS_GUESS,  ['!'] = ENDS_GUESS, ['/'] = ENDS_GUESS,
    ['\n'] = ENDS_GUESS, ['\0'] = ENDS_GUESS,
};

/* The comma or bracket that ends the item in which `at` lies, or NULL if it is not near. */
static const char *find_item_end(const char *at) {
    for (unsigned depth = 0, size = 0; size < LONGEST_SPELLING; size++, at++) {
        unsigned mark = punctuation[(unsigned char)*at];
        if (LIKELY(!mark) || (*at == '>' && at[-1] == '-'))
            continue;
        if (mark == ENDS_GUESS)
            break;
        if (mark == OPENS)
            depth++;
        else if (!depth)
            return at;
        else
            depth -= mark == CLOSES;
    }
    return NULL;
}

/* Past the bracket that closes the one at `at`, or NULL if an item between them is long. */
static const char *find_brackets_end(const char *at) {
    do
        at = find_item_end(at + 1);
    while (at && *at == ',');
    return at ? at + 1 : NULL;
}

/* All but arrays and dictionaries may go on with a type, so only a comma or a bracket shows that
 * they have ended. */
static const char *guess_attribute_end(const char *at) {
    if (*at == '[' || *at == '{')
        return find_brackets_end(at);
    return *at ? find_item_end(at + (*at == '#' || *at == '!' || *at == '>')) : NULL;
}

/* For a number that no type can follow. */
static const char *guess_number_end(const char *at) {
    if (!char_is(*at, CHAR_DIGIT))
        return NULL;
    while (char_is(*at, CHAR_WORD))
        at++;
    return at;
}

static term_id parse_as(term_reader *reader, spelling_role role) {
    return role == AS_TYPE ? parse_type(reader, "a type")
                           : parse_attribute(reader, role - AS_ATTRIBUTE);
}

static NOINLINE term_id parse_and_remember(term_reader *reader, known_spelling *slot, slice guess,
                                           spelling_role role) {
    scanner *in = &reader->in;
    term_id read = parse_as(reader, role);
    const char *next = in->at;
    scan_resume(in, guess.data + guess.size);
    if (in->at == next)
        remember(reader, slot, guess, role, read);
    in->at = next;
    return read;
}

static ALWAYS_INLINE term_id read_as(term_reader *reader, spelling_role role, const char *end) {
    if (!end)
        return parse_as(reader, role);
    slice guess = {reader->in.at, (size_t)(end - reader->in.at)};
    known_spelling *slot = slot_for(reader, guess, role);
    if (UNLIKELY(!holds(reader, slot, guess, role)))
        return parse_and_remember(reader, slot, guess, role);
    scan_resume(&reader->in, end);
    return slot->term;
}

static NOINLINE term_id read_long_type(term_reader *reader, const char *word_end) {
    return read_as(reader, AS_TYPE, *word_end == '<' ? find_brackets_end(word_end) : word_end);
}

/* The guess is a word with any brackets after it. Nothing that follows can be part of the type. */
term_id read_type(term_reader *reader) {
    const char *start = reader->in.at;
    const char *end = start + (*start == '!');
    while (char_is(*end, CHAR_SUFFIX))
        end++;
    if (*end == '<' || (size_t)(end - start) > WORD_BYTES)
        return read_long_type(reader, end);
    return read_as(reader, AS_TYPE, end);
}

term_id read_attribute(term_reader *reader) {
    return read_as(reader, AS_ATTRIBUTE, guess_attribute_end(reader->in.at));
}

term_id read_attribute_of_type(term_reader *reader, term_id type) {
    return read_as(reader, AS_ATTRIBUTE + type, type ? guess_number_end(reader->in.at) : NULL);
}

bool expect_list_end(scanner *in, char closer) {
    char expected[] = "',' or '?'";
    *strchr(expected, '?') = closer;
    return scan_take(in, closer) || SCAN_EXPECTED(in, expected);
}

bool push_list(term_reader *reader, term_id (*read_item)(term_reader *), char closer) {
    if (scan_take(&reader->in, closer))
        return true;
    do {
        if (!push_id(reader, read_item(reader)))
            return false;
    } while (scan_take(&reader->in, ','));
    return expect_list_end(&reader->in, closer);
}

const char *show_term(term_reader *reader, term_id shown) {
    reader->bytes.size = 0;
    mlir_write_term(&reader->bytes, shown);
    return text_string(&reader->bytes);
}

attr_entry find_alias(term_reader *reader, slice name) {
    term_id id = name_at(reader, name);
    return (attr_entry){id, id ? map_get(&reader->aliases, id) : 0};
}

bool read_alias_definition(term_reader *reader) {
    scanner *in = &reader->in;
    slice name = peek_sigil_name(in->at);
    if (name.size == 1)
        return SCAN_FAIL(in, name.data, "expected the name of an alias after '%c'", *name.data);
    if (memchr(name.data, '.', name.size))
        return SCAN_FAIL(in, name.data,
                         "'%.*s' cannot be an alias: names with a '.' belong to dialects",
                         SLICE_ARGS(name));
    attr_entry alias = find_alias(reader, name);
    if (alias.value)
        return SCAN_FAIL(in, name.data, "the alias '%.*s' is already defined", SLICE_ARGS(name));
    scan_resume(in, name.data + name.size);
    if (!alias.name || !scan_expect(in, '='))
        return false;
    alias.value = *name.data == '!' ? read_type(reader) : read_attribute(reader);
    reader->epoch++;
    return alias.value && map_put(in->job, &reader->aliases, alias.name, alias.value);
}

/* They are its data and not its children, so that the limits hold for each and not for their sum.
 */
term_id term_reader_body_aliases(term_reader *reader) {
    const attr_entry_vec *aliases = &reader->body_aliases;
    if (!aliases->count)
        return 0;
    return term_intern(reader->in.job,
                       (term_key){.kind = TERM_PART,
                                  .data = aliases->items,
                                  .data_size = aliases->count * sizeof *aliases->items});
}
