// Verifies what the program has signed. `run` makes the files.

#include "check.h"

// Copies from the second of the two Bytes at `user`, and fails past its end.
static int second(void *user, size_t offset, uint8_t *buffer, size_t len) {
    const Bytes *bytes = (const Bytes *)user + 1;
    if (offset + len > bytes->len) {
        return -1;
    }
    memcpy(buffer, bytes->start + offset, len);
    return 0;
}

static void every_scheme(const char *stem, const char *set) {
    char name[64];
    sprintf(name, "%s.raw", stem);
    Bytes key = read_file(name), message = read_file("message");
    sprintf(name, "%s.sig", stem);
    Bytes sig = read_file(name);

    OK(hbsig_verify(set, key.start, key.len, message.start, message.len, sig.start, sig.len));
    OK(hbsig_verify_pieces(set, key.start, key.len, in_pieces, &message, sig.start, sig.len, NULL));
    Bytes both[] = {message, sig};
    OK(hbsig_verify_all_pieces(set, key.start, key.len, in_pieces, second, both, sig.len, NULL));
    NOT_VALID(hbsig_verify_all_pieces(set, key.start, key.len, in_pieces, second, both, sig.len - 1, NULL));
    both[1].len--;
    FAILS(hbsig_verify_all_pieces(set, key.start, key.len, in_pieces, second, both, sig.len, NULL), "read");
    NOT_VALID(hbsig_verify(set, key.start, key.len, NULL, 0, sig.start, sig.len));
    NOT_VALID(hbsig_verify(set, key.start, key.len, message.start, message.len, sig.start, sig.len - 1));
    NOT_VALID(hbsig_verify(set, key.start, key.len, message.start, message.len, sig.start, 0));
    FAILS(hbsig_verify(set, key.start, key.len - 1, message.start, message.len, sig.start, sig.len), "bytes");
    FAILS(hbsig_verify_pieces(set, key.start, key.len, unreadable, &message, sig.start, sig.len, NULL), "read");

    hbsig_public_key *loaded;
    uint8_t raw[256];
    size_t len;
    sprintf(name, "%s.pub", stem);
    OK(hbsig_public_key_open(name, &loaded));
    OK(hbsig_public_key_verify(loaded, message.start, message.len, sig.start, sig.len, NULL));
    OK(hbsig_public_key_verify_pieces(loaded, in_pieces, &message, sig.start, sig.len, NULL));
    FAILS(hbsig_public_key_raw(loaded, NULL, 0, &len), "needs");
    CHECK(len == key.len && strcmp(hbsig_public_key_set(loaded), set) == 0);
    OK(hbsig_public_key_raw(loaded, raw, sizeof raw, &len));
    CHECK(memcmp(raw, key.start, len) == 0);
    sig.start[sig.len / 2] ^= 1;
    NOT_VALID(hbsig_public_key_verify(loaded, message.start, message.len, sig.start, sig.len, NULL));

    hbsig_public_key_free(loaded);
    free(key.start), free(message.start), free(sig.start);
}

static void contexts_and_digests(void) {
    const char *set = "slh-dsa-sha2-128f";
    Bytes key = read_file("slh.raw"), message = read_file("message"), sig = read_file("framed.sig");
    uint8_t digest[64];
    size_t len;
    OK(hbsig_digest("sha2-256", message.start, message.len, digest, sizeof digest, &len));
    hbsig_options options = {(const uint8_t *)"boot", 4, "SHA2-256"};
    OK(hbsig_verify_with(set, key.start, key.len, digest, len, sig.start, sig.len, &options));
    FAILS(hbsig_verify_with(set, key.start, key.len, digest, 31, sig.start, sig.len, &options), "digest");
    FAILS(hbsig_verify_with("Ascon-Sign-128f-simple", key.start, key.len, digest, len, sig.start, sig.len, &options), "context");
    options.context_len = 3;
    NOT_VALID(hbsig_verify_with(set, key.start, key.len, digest, len, sig.start, sig.len, &options));
    options.prehash = "MD5";
    FAILS(hbsig_verify_with(set, key.start, key.len, digest, len, sig.start, sig.len, &options), "SHA2-256");
    options = (hbsig_options){sig.start, 256, NULL};
    FAILS(hbsig_verify_with(set, key.start, key.len, digest, len, sig.start, sig.len, &options), "255");
    free(key.start), free(message.start), free(sig.start);
}

static void a_certificate(void) {
    Bytes contents = read_file("slh.crt"), message = read_file("message"), sig = read_file("slh.sig");
    hbsig_public_key *key;
    OK(hbsig_public_key_decode(contents.start, contents.len, &key));
    OK(hbsig_public_key_verify(key, message.start, message.len, sig.start, sig.len, NULL));
    hbsig_public_key_free(key);
    FAILS(hbsig_public_key_decode(contents.start, contents.len / 2, &key), "damaged");
    CHECK(key == NULL);
    free(contents.start), free(message.start), free(sig.start);
}

static void mistakes(void) {
    const char *set = "SLH-DSA-SHA2-128f";
    uint8_t some[32] = {0};
    hbsig_public_key *key;
    FAILS(hbsig_verify(NULL, some, 32, some, 1, some, 1), "set is null");
    FAILS(hbsig_verify(set, NULL, 32, some, 1, some, 1), "key is null");
    FAILS(hbsig_verify(set, some, 32, NULL, 1, some, 1), "message is null");
    FAILS(hbsig_verify(set, some, 32, some, 1, NULL, 0), "signature is null");
    FAILS(hbsig_verify(set, some, 32, some, SIZE_MAX, some, 1), "larger than any");
    FAILS(hbsig_verify("SLH-DSA\xff", some, 32, some, 1, some, 1), "unknown set");
    FAILS(hbsig_verify("SLH-DSA-SHA2-128f:k=2", some, 32, some, 1, some, 1), "too weak");
    FAILS(hbsig_verify_pieces(set, some, 32, NULL, NULL, some, 1, NULL), "null");
    FAILS(hbsig_public_key_open("missing.pub", &key), "missing.pub");
    FAILS(hbsig_public_key_open("slh.key", &key), "a secret key");
    FAILS(hbsig_public_key_open("slh.pub", NULL), "null");
    FAILS(hbsig_public_key_verify(NULL, some, 1, some, 1, NULL), "null");
    CHECK(hbsig_public_key_set(NULL) == NULL);
    hbsig_public_key_free(NULL);
}

int main(int argc, char **argv) {
    CHECK(argc > 1);
    for (int i = 1; i + 1 < argc; i += 2) {
        every_scheme(argv[i], argv[i + 1]);
    }
    contexts_and_digests();
    a_certificate();
    mistakes();
    return 0;
}
