#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *start;
    size_t len;
} Bytes;

typedef struct {
    Bytes key, message, signature;
} Input;

// What is measured. It gives 0 for a valid signature.
int verify(const Input *input);
