// A boot loader's check of an image, on a Cortex-M4 with no C library and no allocator.
//
// The key is built in. The image and its signature lie in a slot of flash, behind their lengths.

#include <hbsig.h>

#include "board.h"
#include "key.h"

typedef struct {
    uint32_t image_len;
    uint32_t signature_len;
    // The signature, and then the image.
    uint8_t bytes[];
} Slot;

// The linker script places these.
extern const Slot SLOT;
extern const uint8_t SLOT_END[];

// Flash that is not mapped would be read here a page at a time, into a buffer of the caller's.
static int read_image(void *user, uint64_t offset, const uint8_t **piece, size_t *len) {
    const Slot *slot = user;
    size_t left = slot->image_len - (size_t)offset;
    *piece = slot->bytes + slot->signature_len + offset;
    *len = left < 256 ? left : 256;
    return 0;
}

static int check(const Slot *slot) {
    // Nothing in the slot is trusted yet, and that includes its lengths.
    size_t room = (uintptr_t)SLOT_END - (uintptr_t)slot->bytes;
    if (slot->signature_len > room || slot->image_len > room - slot->signature_len) {
        return HBSIG_NOT_VALID;
    }
    return hbsig_verify_pieces(HBSIG_KEY_SET, HBSIG_KEY, sizeof HBSIG_KEY, read_image, (void *)slot,
                               slot->bytes, slot->signature_len, NULL);
}

int main(void) {
    int status = check(&SLOT);
    // A real boot loader would now jump to the image, or stay in recovery.
    print(status == HBSIG_OK ? "accepted\n" : "refused\n");
    return status;
}
