// hbsig: hash-based post-quantum signatures. Nothing here has been audited.
//
// A function that returns an int returns HBSIG_OK, HBSIG_NOT_VALID or HBSIG_ERROR. Accept a
// signature only on HBSIG_OK.
//
// Text ends with a zero byte. A pointer with a length points to that many bytes, and nothing else
// changes them during the call. A null pointer is an error unless its function says otherwise; a
// message or a context of no bytes may be null. No pointer is kept after a call.
//
// A build for a microcontroller has only the four functions that verify under a named set.

#ifndef HBSIG_H
#define HBSIG_H

// cbindgen writes this file from the Rust source. `make header` runs it.

#include <stddef.h>
#include <stdint.h>

// The call is done, or the signature is valid.
#define HBSIG_OK 0

// The signature was checked, and is not valid. That includes one of the wrong length.
#define HBSIG_NOT_VALID 1

// Anything else went wrong. On a host, `hbsig_error` says what.
#define HBSIG_ERROR 2

// A public key that knows its set. Threads can share one.
typedef struct hbsig_public_key hbsig_public_key;

// A secret key that is ready to sign. Threads can share one. A stateful one must not be used on
// both sides of a fork.
typedef struct hbsig_signer hbsig_signer;

// What signer and verifier must agree on. Only the sets of SLH-DSA's kind take either field. A
// null pointer in the place of the options, or a struct of zeros, chooses neither.
typedef struct hbsig_options {
  // At most 255 bytes that the signature is bound to, or null.
  const uint8_t *context;
  // The length of the context.
  size_t context_len;
  // Null, or the name of a hash such as "SHA2-256". The message is then a digest under that
  // hash, as in HashSLH-DSA.
  const char *prehash;
} hbsig_options;

// Gives the message a piece at a time. It points `*piece` at some bytes from `offset` on, writes
// their number to `*len`, and returns 0. They must stay until it is called again. A length of 0
// ends the message, and any other result than 0 ends the call with an error.
//
// Verifying reads from 0 to the end once. Signing may do so twice.
typedef int (*hbsig_read)(void *user, uint64_t offset, const uint8_t **piece, size_t *len);

// Copies `len` bytes of the signature, from `offset` on, to `buffer`, and returns 0. Any other result
// ends the call with an error. No read passes the end, and on a device none is longer than 64 bytes.
typedef int (*hbsig_read_signature)(void *user, size_t offset, uint8_t *buffer, size_t len);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last call did not return `HBSIG_OK`, in one line that holds no secret. It is
// empty after a success, and stays until this thread's next call that returns an int.
const char *hbsig_error(void);

// Writes the digest of a message under a hash that `hbsig_options` can name. 64 bytes hold any.
//
// Here and in every function that fills a buffer, `*len` gets the length of the result. If that is
// more than `capacity`, nothing else is written or done, and the call returns `HBSIG_ERROR`.
int hbsig_digest(const char *hash,
                 const uint8_t *message,
                 size_t message_len,
                 uint8_t *digest,
                 size_t capacity,
                 size_t *len);

// Reads a public key file, or takes the key of an X.509 certificate, in PEM or DER. Of a certificate
// only the dates are checked, by each verification. Free `*out` with `hbsig_public_key_free`; it is null after a failure.
int hbsig_public_key_open(const char *file,
                          struct hbsig_public_key **out);

// `hbsig_public_key_open` for the contents of such a file.
int hbsig_public_key_decode(const uint8_t *contents,
                            size_t contents_len,
                            struct hbsig_public_key **out);

// The name of the key's set, which stays as long as the key. It is null if the key is.
const char *hbsig_public_key_set(const struct hbsig_public_key *key);

// Writes the bytes that `hbsig_verify` takes as a key.
int hbsig_public_key_raw(const struct hbsig_public_key *key,
                         uint8_t *raw,
                         size_t capacity,
                         size_t *len);

// `hbsig_verify_with` under a key that was loaded.
int hbsig_public_key_verify(const struct hbsig_public_key *key,
                            const uint8_t *message,
                            size_t message_len,
                            const uint8_t *signature,
                            size_t signature_len,
                            const struct hbsig_options *options);

// `hbsig_verify_pieces` under a key that was loaded.
int hbsig_public_key_verify_pieces(const struct hbsig_public_key *key,
                                   hbsig_read read,
                                   void *user,
                                   const uint8_t *signature,
                                   size_t signature_len,
                                   const struct hbsig_options *options);

// Frees a key. It may be null.
void hbsig_public_key_free(struct hbsig_public_key *key);

// Makes a key of the named set, and writes STEM.key, STEM.pub and what else the set needs. No
// file is overwritten. Unless `passphrase` is null, it encrypts the secret key.
int hbsig_keygen(const char *set, const char *stem, const char *passphrase);

// Opens a secret key file. This is the only way to a stateful key, which counts in the state file
// beside it. `passphrase` may be null. So may `journal`, the folder of `hbsig sign --journal`.
// Free `*out` with `hbsig_signer_free`; it is null after a failure.
int hbsig_signer_open(const char *file,
                      const char *passphrase,
                      const char *journal,
                      struct hbsig_signer **out);

// `hbsig_signer_open` for the contents of the file of a stateless key. Wipe them afterwards.
int hbsig_signer_decode(const uint8_t *contents,
                        size_t contents_len,
                        const char *passphrase,
                        struct hbsig_signer **out);

// Gives the signer's public key. Free `*out` with `hbsig_public_key_free`.
int hbsig_signer_public_key(const struct hbsig_signer *signer, struct hbsig_public_key **out);

// The capacity that `hbsig_sign` needs. It is 0 if the signer is null.
size_t hbsig_signer_signature_len(const struct hbsig_signer *signer);

// Writes how many more signatures a stateful key can make, or `UINT64_MAX` for a stateless one.
int hbsig_signer_remaining(const struct hbsig_signer *signer, uint64_t *count);

// Signs a message. A stateful key's index is on disk before this returns, and a buffer that is too
// small spends none. `options` may be null.
int hbsig_sign(const struct hbsig_signer *signer,
               const uint8_t *message,
               size_t message_len,
               const struct hbsig_options *options,
               uint8_t *signature,
               size_t capacity,
               size_t *len);

// `hbsig_sign` for a message that `read` gives in pieces. One that changes meanwhile is an error.
int hbsig_sign_pieces(const struct hbsig_signer *signer,
                      hbsig_read read,
                      void *user,
                      const struct hbsig_options *options,
                      uint8_t *signature,
                      size_t capacity,
                      size_t *len);

// Wipes and frees a signer. It may be null.
void hbsig_signer_free(struct hbsig_signer *signer);

// Verifies a signature under a key of the named set. `key` has the bytes that
// `hbsig export --format raw` writes.
int hbsig_verify(const char *set,
                 const uint8_t *key,
                 size_t key_len,
                 const uint8_t *message,
                 size_t message_len,
                 const uint8_t *signature,
                 size_t signature_len);

// `hbsig_verify` with a context or a pre-hash. `options` may be null.
int hbsig_verify_with(const char *set,
                      const uint8_t *key,
                      size_t key_len,
                      const uint8_t *message,
                      size_t message_len,
                      const uint8_t *signature,
                      size_t signature_len,
                      const struct hbsig_options *options);

// `hbsig_verify_with` for a message that `read` gives in pieces. `user` is passed to it.
int hbsig_verify_pieces(const char *set,
                        const uint8_t *key,
                        size_t key_len,
                        hbsig_read read,
                        void *user,
                        const uint8_t *signature,
                        size_t signature_len,
                        const struct hbsig_options *options);

// `hbsig_verify_pieces` for a signature that is read in pieces too, and has `signature_len` bytes.
// `user` is passed to both functions. Neither is called while a piece of the other is in use.
int hbsig_verify_all_pieces(const char *set,
                            const uint8_t *key,
                            size_t key_len,
                            hbsig_read read,
                            hbsig_read_signature read_signature,
                            void *user,
                            size_t signature_len,
                            const struct hbsig_options *options);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HBSIG_H */
