// wolfSSL with one verifier and nothing else. Its small build has every switch for short code, and
// its fast one the SHA-256 that takes the fewest instructions, which is in C.

#define WOLFCRYPT_ONLY
#define SINGLE_THREADED
#define NO_FILESYSTEM
#define WOLFSSL_NO_SOCK
#define WOLFSSL_NO_MALLOC
#define WC_NO_RNG
#define NO_ASN
#define NO_RSA
#define NO_DH
#define NO_DSA
#define NO_AES
#define NO_DES3
#define NO_MD5
#define NO_SHA
#define NO_PWDBASED
#define NO_BIG_INT
#define NO_ERROR_STRINGS
#define WC_NO_HARDEN

#ifdef SMALL
#define USE_SLOW_SHA256
#define WOLFSSL_WC_LMS_SMALL
#define WOLFSSL_WC_XMSS_SMALL
#define WOLFSSL_WC_SLHDSA_SMALL
#define WOLFSSL_WC_SLHDSA_SMALL_MEM
#else
#define SHA256_MANY_REGISTERS
#endif

#if defined LMS
#define WOLFSSL_HAVE_LMS
#define WOLFSSL_LMS_VERIFY_ONLY
#define WOLFSSL_LMS_MAX_LEVELS 1
#define WOLFSSL_LMS_MAX_HEIGHT 10
#elif defined XMSS
#define WOLFSSL_HAVE_XMSS
#define WOLFSSL_XMSS_VERIFY_ONLY
#define WOLFSSL_XMSS_MIN_HEIGHT 10
#define WOLFSSL_XMSS_MAX_HEIGHT 10
#define WOLFSSL_WC_XMSS_MIN_HASH_SIZE 256
#define WOLFSSL_WC_XMSS_MAX_HASH_SIZE 256
#else
// Asking for LMS keeps the conversions of integers, which SLH-DSA needs too. None of it is linked.
#define WOLFSSL_HAVE_LMS
#define WOLFSSL_LMS_VERIFY_ONLY
// It links these two hashes, which the set never runs, so they are in their short forms.
#define WOLFSSL_SHA512
#define USE_SLOW_SHA512
#define WOLFSSL_SHA3
#define WOLFSSL_SHA3_SMALL
#define WOLFSSL_SHAKE256
#define WOLFSSL_HAVE_SLHDSA
#define WOLFSSL_SLHDSA_VERIFY_ONLY
#define WOLFSSL_SLHDSA_SHA2
#define WOLFSSL_SLHDSA_NO_SHAKE
#define WOLFSSL_SLHDSA_PARAM_NO_SHA2_FAST
#define WOLFSSL_SLHDSA_PARAM_NO_SHA2_192
#define WOLFSSL_SLHDSA_PARAM_NO_SHA2_256
#endif
