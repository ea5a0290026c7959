/* The protocol's framing: each message is JSON, after a header that gives its length. */
#ifndef PDLVM_LSP_CHANNEL_H
#define PDLVM_LSP_CHANNEL_H

#include <jansson.h>
#include <stdbool.h>

/* It reads standard input. The buffer is its own, since it must know whether more is waiting. */
typedef struct {
    FILE *out;
    size_t next, end;
    char buffer[1 << 16];
} channel;

/* Takes standard output for itself. What others print there, as a plugin may, goes to standard
 * error instead. */
bool channel_open(channel *self);

/* Gives false at the end of the input. `*message` is NULL if the message is no JSON. */
bool channel_receive(channel *self, json_t **message);

/* Whether there is input, or its end, within that time. */
bool channel_has_input(const channel *self, int milliseconds);

/* Takes over the message. */
void channel_send(channel *self, json_t *message);

#endif
