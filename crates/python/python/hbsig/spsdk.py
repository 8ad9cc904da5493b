"""A signature provider for NXP's spsdk, which finds it as `type=hbsig;file_path=root.key`."""

import os

from spsdk.crypto.hash import EnumHashAlgorithm, get_hash
from spsdk.crypto.keys import PublicKey
from spsdk.crypto.signature_provider import SignatureProvider
from spsdk.exceptions import SPSDKError
from spsdk.utils.misc import find_file

from . import Error, open_private_key


class HbsigProvider(SignatureProvider):
    """Signs with the key of one LMS tree, in the bare form.

    `password_env` names the variable that holds the key's password, and `journal` its journal.
    """

    identifier = "hbsig"

    def __init__(
        self,
        file_path: str,
        password_env: str | None = None,
        journal: str | None = None,
        hash_alg: EnumHashAlgorithm | str | None = None,
        search_paths: list[str] | None = None,
        pss_padding: bool = False,
    ) -> None:
        """spsdk itself gives the last three, of which `pss_padding` is for RSA alone."""
        if password_env is not None and password_env not in os.environ:
            # The name is not repeated, since it may be the password itself.
            raise SPSDKError("hbsig: the variable of password_env is not set")
        path = find_file(file_path, search_paths=search_paths)
        password = None if password_env is None else os.environ[password_env]
        try:
            self._key = open_private_key(path, password=password, journal=journal)
            self._length = self._key.signature_size(bare=True)
        except Error as error:
            raise SPSDKError(f"hbsig: {error}") from error
        if isinstance(hash_alg, str):
            hash_alg = EnumHashAlgorithm.from_label(hash_alg)
        self._hash = None if hash_alg == EnumHashAlgorithm.NONE else hash_alg

    @property
    def signature_length(self) -> int:
        """Asking spends no index."""
        return self._length

    def verify_public_key(self, public_key: PublicKey) -> bool:
        """Whether that is the public half of this key."""
        return public_key.export() == self._key.public_key().public_bytes("bare")

    def sign(self, data: bytes) -> bytes:
        """Signs the digest of `data` as the message, which is what the boot ROM verifies."""
        message = data if self._hash is None else get_hash(data, self._hash)
        try:
            return self._key.sign(message, bare=True)
        except Error as error:
            raise SPSDKError(f"hbsig: {error}") from error
