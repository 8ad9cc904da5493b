"""Hash-based post-quantum signatures, in the key files of the program `hbsig`.

A *set* is a scheme with its hash and sizes, such as "LMS-SHA256_M32_H10_W4". A stateful key, as
those of LMS and XMSS are, counts its signatures in a file beside it and in a journal. Nothing here
has been audited.
"""

from ._native import (
    Error,
    Exhausted,
    InvalidSignature,
    PrivateKey,
    PublicKey,
    RolledBack,
    generate_private_key,
    load_private_key,
    load_public_key,
    open_private_key,
    open_public_key,
    sets,
)

__all__ = [
    "Error",
    "Exhausted",
    "InvalidSignature",
    "PrivateKey",
    "PublicKey",
    "RolledBack",
    "generate_private_key",
    "load_private_key",
    "load_public_key",
    "open_private_key",
    "open_public_key",
    "sets",
]
