// Makes keys and signs. `run` then has the program verify `stateful.sig`.

#define _POSIX_C_SOURCE 200809L
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static Bytes message;

// Signs, and checks the signature under the signer's own public key.
static Bytes sign(const hbsig_signer *signer, const hbsig_options *options) {
    size_t capacity = hbsig_signer_signature_len(signer);
    Bytes sig = {malloc(capacity), 0};
    hbsig_public_key *key;
    OK(hbsig_sign_pieces(signer, in_pieces, &message, options, sig.start, capacity, &sig.len));
    OK(hbsig_sign(signer, message.start, message.len, options, sig.start, capacity, &sig.len));
    OK(hbsig_signer_public_key(signer, &key));
    OK(hbsig_public_key_verify(key, message.start, message.len, sig.start, sig.len, options));
    hbsig_public_key_free(key);
    return sig;
}

// Changes the message each time that it is read from its start.
static int changing(void *user, uint64_t offset, const uint8_t **piece, size_t *len) {
    ((Bytes *)user)->start[0] ^= offset == 0;
    return in_pieces(user, offset, piece, len);
}

static void stateless(void) {
    hbsig_signer *signer;
    uint64_t remaining;
    OK(hbsig_keygen("SLH-DSA-SHA2-128f", "stateless", NULL));
    FAILS(hbsig_keygen("SLH-DSA-SHA2-128f", "stateless", NULL), "stateless.key");
    Bytes contents = read_file("stateless.key");
    OK(hbsig_signer_decode(contents.start, contents.len, NULL, &signer));
    OK(hbsig_signer_remaining(signer, &remaining));
    CHECK(remaining == UINT64_MAX);

    hbsig_options options = {(const uint8_t *)"boot", 4, NULL};
    Bytes sig = sign(signer, &options), copy = read_file("message");
    FAILS(hbsig_sign_pieces(signer, changing, &copy, NULL, sig.start, sig.len, &sig.len), "changed");
    hbsig_signer_free(signer);
    free(contents.start), free(sig.start), free(copy.start);
}

static void stateful(void) {
    hbsig_signer *signer;
    uint64_t remaining;
    size_t len;
    OK(hbsig_keygen("LMS-SHA256_M24_H5_W2", "stateful", NULL));
    Bytes contents = read_file("stateful.key");
    FAILS(hbsig_signer_decode(contents.start, contents.len, NULL, &signer), "only from its file");
    OK(hbsig_signer_open("stateful.key", NULL, "journal", &signer));
    Bytes sig = sign(signer, NULL);

    // None of these costs an index.
    FAILS(hbsig_sign(signer, message.start, message.len, NULL, sig.start, sig.len - 1, &len), "needs");
    CHECK(len == sig.len);
    FAILS(hbsig_sign(signer, message.start, message.len, NULL, NULL, sig.len, &len), "null");
    FAILS(hbsig_sign(signer, message.start, message.len, NULL, sig.start, sig.len, NULL), "null");
    FAILS(hbsig_sign_pieces(signer, unreadable, &message, NULL, sig.start, sig.len, &len), "read");
    hbsig_signer_free(signer);
    OK(hbsig_signer_open("stateful.key", NULL, NULL, &signer));
    OK(hbsig_signer_remaining(signer, &remaining));
    CHECK(remaining == 30);
    hbsig_signer_free(signer);

    FILE *file = fopen("stateful.sig", "wb");
    CHECK(file && fwrite(sig.start, 1, sig.len, file) == sig.len && fclose(file) == 0);
    free(contents.start), free(sig.start);
}

// The parent has started the library's threads, which a child does not have.
static void forked(void) {
    hbsig_signer *signer;
    int status;
    OK(hbsig_keygen("LMS-SHA256_M24_H10_W1", "parent", NULL));
    pid_t child = fork();
    if (child == 0) {
        alarm(300);
        OK(hbsig_keygen("LMS-SHA256_M24_H10_W1", "child", NULL));
        OK(hbsig_signer_open("parent.key", NULL, NULL, &signer));
        free(sign(signer, NULL).start);
        hbsig_signer_free(signer);
        execlp("true", "true", (char *)NULL);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void passphrases(void) {
    hbsig_signer *signer;
    FAILS(hbsig_keygen("Ascon-Sign-128f-simple", "encrypted", ""), "empty");
    OK(hbsig_keygen("Ascon-Sign-128f-simple", "encrypted", "secret"));
    FAILS(hbsig_signer_open("encrypted.key", NULL, NULL, &signer), "needs a passphrase");
    OK(hbsig_signer_open("encrypted.key", "secret", NULL, &signer));
    hbsig_signer_free(signer);
}

int main(void) {
    size_t len;
    message = read_file("message");
    stateless();
    stateful();
    forked();
    passphrases();
    FAILS(hbsig_keygen("SLH-DSA-SHA2-128f", NULL, NULL), "null");
    FAILS(hbsig_sign(NULL, NULL, 0, NULL, NULL, 0, &len), "signer is null");
    CHECK(hbsig_signer_signature_len(NULL) == 0);
    hbsig_signer_free(NULL);
    free(message.start);
    return 0;
}
