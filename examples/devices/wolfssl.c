// wolfSSL's verifier for one of three sets. Its key object lies on the stack, and so is counted.

#include <wolfssl/wolfcrypt/settings.h>

#include "gauge.h"

#if defined LMS
#include <wolfssl/wolfcrypt/wc_lms.h>

int verify(const Input *in) {
    LmsKey key;
    return wc_LmsKey_Init(&key, NULL, INVALID_DEVID) || wc_LmsKey_SetParameters(&key, 1, 10, 4) ||
           wc_LmsKey_ImportPubRaw(&key, in->key.start, in->key.len) ||
           wc_LmsKey_Verify(&key, in->signature.start, in->signature.len, in->message.start, in->message.len);
}
#elif defined XMSS
#include <wolfssl/wolfcrypt/wc_xmss.h>

int verify(const Input *in) {
    XmssKey key;
    return wc_XmssKey_Init(&key, NULL, INVALID_DEVID) || wc_XmssKey_SetParamStr(&key, SET) ||
           wc_XmssKey_ImportPubRaw(&key, in->key.start, in->key.len) ||
           wc_XmssKey_Verify(&key, in->signature.start, in->signature.len, in->message.start, in->message.len);
}
#else
#include <wolfssl/wolfcrypt/wc_slhdsa.h>

int verify(const Input *in) {
    SlhDsaKey key;
    return wc_SlhDsaKey_Init(&key, SLHDSA_SHA2_128S, NULL, INVALID_DEVID) ||
           wc_SlhDsaKey_ImportPublic(&key, in->key.start, in->key.len) ||
           wc_SlhDsaKey_Verify(&key, NULL, 0, in->message.start, in->message.len, in->signature.start, in->signature.len);
}
#endif
