// Our verifier, under the name SET.

#include <hbsig.h>

#include "gauge.h"

#ifdef PIECES
static int read_message(void *user, uint64_t offset, const uint8_t **piece, size_t *len) {
    const Bytes *message = &((const Input *)user)->message;
    size_t left = message->len - (size_t)offset;
    *piece = message->start + offset;
    *len = left < 256 ? left : 256;
    return 0;
}

static int read_signature(void *user, size_t offset, uint8_t *buffer, size_t len) {
    const volatile uint8_t *flash = ((const Input *)user)->signature.start + offset;
    while (len--) {
        *buffer++ = *flash++;
    }
    return 0;
}

int verify(const Input *in) {
    return hbsig_verify_all_pieces(SET, in->key.start, in->key.len, read_message, read_signature,
                                   (void *)in, in->signature.len, NULL);
}
#else
int verify(const Input *in) {
    return hbsig_verify(SET, in->key.start, in->key.len, in->message.start, in->message.len,
                        in->signature.start, in->signature.len);
}
#endif
