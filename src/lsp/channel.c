#include "lsp/channel.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MESSAGE_SIZE_LIMIT = 1 << 28 };

bool channel_open(channel *self) {
    int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    self->out = copy < 0 ? NULL : fdopen(copy, "w");
    return self->out && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
}

bool channel_has_input(const channel *self, int milliseconds) {
    return self->next < self->end ||
           poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) > 0;
}

static int next_byte(channel *self) {
    while (self->next == self->end) {
        channel_has_input(self, -1); /* a client may have made the input non-blocking */
        ssize_t size = read(STDIN_FILENO, self->buffer, sizeof self->buffer);
        if (!size || (size < 0 && errno != EINTR && errno != EAGAIN))
            return EOF;
        self->next = 0;
        self->end = size < 0 ? 0 : (size_t)size;
    }
    return (unsigned char)self->buffer[self->next++];
}

/* Anything ahead of the length is skipped, so one bad message does not spoil the rest. */
static bool read_header(channel *self, size_t *length) {
    static const char field[] = "content-length:";
    int byte = 0;
    for (size_t matched = 0; field[matched] && (byte = next_byte(self)) != EOF;)
        matched = tolower(byte) == field[matched] ? matched + 1 : tolower(byte) == *field;
    *length = 0;
    while (byte != EOF && (byte = next_byte(self)) != '\n')
        if (isdigit(byte) && *length <= MESSAGE_SIZE_LIMIT)
            *length = *length * 10 + (size_t)(byte - '0');
    for (int before = byte; byte != EOF; before = byte == '\r' ? before : byte)
        if ((byte = next_byte(self)) == '\n' && before == '\n')
            return true;
    return false;
}

/* 1 for the escape of a surrogate that starts a pair, 2 for one that ends it, and otherwise 0. */
static int surrogate_at(const char *at) {
    if (at[0] != '\\' || at[1] != 'u' || tolower((unsigned char)at[2]) != 'd' ||
        strspn(at + 3, "0123456789abcdefABCDEF") < 3 || at[3] < '8')
        return 0;
    return tolower((unsigned char)at[3]) < 'c' ? 1 : 2;
}

static size_t character_size(const char *at) {
    unsigned char first = (unsigned char)*at;
    size_t size = strnlen(at, first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4);
    json_t *character = json_stringn(at, size);
    json_decref(character);
    return character ? size : 0;
}

/* A buffer may hold half a surrogate pair, or bytes that are not UTF-8. Jansson would refuse the
 * whole message, and the server would lose track of the text. Each becomes one other character. */
static void mend_text(char *text) {
    enum { ESCAPE = 6 };
    static const char replacement[ESCAPE] = {'\\', 'u', 'F', 'F', 'F', 'D'};
    for (char *at = text; *at;) {
        if (surrogate_at(at) == 1 && surrogate_at(at + ESCAPE) == 2) {
            at += ESCAPE + ESCAPE;
        } else if (surrogate_at(at)) {
            memcpy(at, replacement, ESCAPE);
        } else if ((unsigned char)*at < 0x80) {
            at += 1 + (at[0] == '\\' && at[1] == '\\');
        } else if (character_size(at)) {
            at += character_size(at);
        } else {
            *at = '?';
        }
    }
}

bool channel_receive(channel *self, json_t **message) {
    size_t length;
    *message = NULL;
    if (!read_header(self, &length))
        return false;
    char *text = length <= MESSAGE_SIZE_LIMIT ? calloc(length + 1, 1) : NULL;
    if (!text)
        return true;
    int byte = 0;
    for (size_t i = 0; i < length && (byte = next_byte(self)) != EOF; i++)
        text[i] = (char)byte;
    mend_text(text);
    *message =
        byte == EOF ? NULL : json_loadb(text, length, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
    free(text);
    return byte != EOF;
}

void channel_send(channel *self, json_t *message) {
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    char *text = json_dumps(message, JSON_COMPACT);
    if (text)
        fprintf(self->out, "Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    fflush(self->out);
    free(text);
    json_decref(message);
}
