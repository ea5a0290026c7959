/* Usage: fuzz_seeds FOLDER. Writes FOLDER/TARGET/seeds/ and FOLDER/TARGET/words for libFuzzer. */
#include "base/hash.h"
#include "seeds.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *folder;

static void write_file(buffer *path, const char *mode, const buffer *content) {
    FILE *file = fopen(path->data, mode);
    if (!file || fwrite(buffer_text(content), 1, content->size, file) < content->size ||
        fclose(file) != 0) {
        perror(path->data);
        exit(EXIT_FAILURE);
    }
    buffer_clear(path);
}

static void write_seed(fuzz_target target, const buffer *seed) {
    buffer path = {0};
    buffer_add(&path, "%s/%s/seeds/%016" PRIx64, folder, fuzz_target_names[target],
               hash_bytes(seed->data, seed->size, 0));
    write_file(&path, "wb", seed);
}

static void write_word(fuzz_target target, const buffer *word) {
    buffer path = {0}, line = {0};
    buffer_add(&path, "%s/%s/words", folder, fuzz_target_names[target]);
    buffer_add(&line, "\"");
    for (size_t i = 0; i < word->size; i++)
        buffer_add(&line, "\\x%02X", (unsigned char)word->data[i]);
    buffer_add(&line, "\"\n");
    write_file(&path, "ab", &line);
    buffer_clear(&line);
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "Usage: fuzz_seeds FOLDER\n");
        return 2;
    }
    folder = arguments[1];
    gather_seeds(write_seed);
    gather_words(write_word);
    return 0;
}
