// What the test programs share.

#include <hbsig.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    do { \
        if (!(condition)) { \
            fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, hbsig_error()); \
            exit(1); \
        } \
    } while (0)

#define OK(call) CHECK((call) == HBSIG_OK && !*hbsig_error())
#define NOT_VALID(call) CHECK((call) == HBSIG_NOT_VALID && strstr(hbsig_error(), "not valid"))
#define FAILS(call, cause) CHECK((call) == HBSIG_ERROR && strstr(hbsig_error(), cause))

// Bytes on the heap, where valgrind sees any read past their end.
typedef struct {
    uint8_t *start;
    size_t len;
} Bytes;

static inline Bytes read_file(const char *name) {
    FILE *file = fopen(name, "rb");
    CHECK(file && fseek(file, 0, SEEK_END) == 0);
    size_t len = (size_t)ftell(file);
    Bytes bytes = {malloc(len), len};
    rewind(file);
    CHECK(fread(bytes.start, 1, len, file) == len && fclose(file) == 0);
    return bytes;
}

// Gives `user`, which is Bytes, seven bytes at a time.
static inline int in_pieces(void *user, uint64_t offset, const uint8_t **piece, size_t *len) {
    const Bytes *bytes = user;
    *piece = bytes->start + offset;
    *len = bytes->len - offset < 7 ? bytes->len - offset : 7;
    return 0;
}

static inline int unreadable(void *user, uint64_t offset, const uint8_t **piece, size_t *len) {
    return offset ? -1 : in_pieces(user, offset, piece, len);
}
