from os import PathLike
from typing import Literal, Protocol, TypeAlias, final

class _Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...

_Bytes: TypeAlias = bytes | bytearray
_Data: TypeAlias = _Bytes | memoryview | _Readable
_Path: TypeAlias = str | PathLike[str]
_Password: TypeAlias = str | _Bytes | None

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

class Error(Exception): ...
class InvalidSignature(Error): ...
class Exhausted(Error): ...
class RolledBack(Error): ...

@final
class PublicKey:
    @property
    def set(self) -> str: ...
    @property
    def fingerprint(self) -> str: ...
    def public_bytes(self, encoding: Literal["pem", "der", "raw", "bare"] = "pem") -> bytes: ...
    def verify(
        self,
        signature: _Bytes,
        data: _Data,
        *,
        context: _Bytes | None = None,
        prehash: str | None = None,
        prehashed: bool = False,
    ) -> None: ...

@final
class PrivateKey:
    @property
    def set(self) -> str: ...
    @property
    def remaining(self) -> int | None: ...
    def public_key(self) -> PublicKey: ...
    def signature_size(self, *, bare: bool = False) -> int: ...
    def sign(
        self,
        data: _Data,
        *,
        context: _Bytes | None = None,
        prehash: str | None = None,
        prehashed: bool = False,
        bare: bool = False,
        deterministic: bool = False,
    ) -> bytes: ...
    def split(self, count: int, stem: _Path) -> None: ...
    def claim(self, start: int) -> int: ...

def sets() -> list[str]: ...
def generate_private_key(
    set: str, stem: _Path, *, password: _Password = None, journal: _Path | None = None
) -> PrivateKey: ...
def open_private_key(
    path: _Path, *, password: _Password = None, journal: _Path | None = None
) -> PrivateKey: ...
def load_private_key(data: str | _Bytes, *, password: _Password = None) -> PrivateKey: ...
def load_public_key(data: str | _Bytes, set: str | None = None) -> PublicKey: ...
def open_public_key(path: _Path, *, chain: _Path | None = None) -> PublicKey: ...
