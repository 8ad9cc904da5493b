import copy
import hashlib
import io
import multiprocessing
import os
import pickle
import re
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyhsslms
import pytest

import hbsig

LMS = "LMS-SHA256_M32_H5_W4"
SLH = "SLH-DSA-SHA2-128f"
ROOT = Path(__file__).parents[3]


def index(signature):
    return int.from_bytes(signature[4:8], "big")


@pytest.mark.parametrize(
    "name",
    [
        SLH,
        LMS,
        "HSS-SHA256_M24_H5_W4+H5_W2",
        "XMSSMT-SHA2_20/4_256",
        "ascon-sign-128f-simple",
        "K-SPHINCS-LSH-128f-simple",
        "SLH-DSA-Kupyna-128f",
        "HBSS-Merkle-SHA256-m16",
    ],
)
def test_each_family_signs_and_verifies(name):
    key = hbsig.generate_private_key(name, "k")
    signature = key.sign(b"image")
    public = hbsig.load_public_key(Path("k.pub").read_text())
    assert public == key.public_key() == hbsig.open_public_key("k.pub")
    assert public == hbsig.load_public_key(public.public_bytes("raw"), name)
    assert len(signature) <= key.signature_size()
    public.verify(signature, b"image")
    for changed, data in [(signature, b"other"), (signature[:-1], b"image"), (b"", b"image")]:
        with pytest.raises(hbsig.InvalidSignature):
            public.verify(changed, data)


class Pipe:
    def __init__(self, data):
        self.read = io.BytesIO(data).read


def test_every_kind_of_data_gives_one_signature():
    key, data = hbsig.generate_private_key(SLH, "k"), bytes(range(256)) * 9000
    expected = key.sign(data, deterministic=True)
    Path("f").write_bytes(b"head" + data)
    with open("f", "rb") as file:
        file.read(4)
        for source in [file, bytearray(data), memoryview(data), io.BytesIO(data), Pipe(data)]:
            assert key.sign(source, deterministic=True) == expected
    key.public_key().verify(expected, Pipe(data))
    assert key.sign(data) != expected


def test_contexts_and_prehashes_must_agree():
    key = hbsig.generate_private_key(SLH, "k")
    public, digest = key.public_key(), hashlib.sha256(b"m").digest()
    signature = key.sign(b"m", context=b"boot", prehash="sha256")
    public.verify(signature, digest, context=b"boot", prehash="SHA2-256", prehashed=True)
    for options in [{}, {"context": b"boot"}, {"prehash": "sha256"}]:
        with pytest.raises(hbsig.InvalidSignature):
            public.verify(signature, b"m", **options)


def test_pyhsslms_verifies_both_forms():
    key = hbsig.generate_private_key(LMS, "k")
    public, bare = key.public_key(), key.sign(b"m", bare=True)
    assert pyhsslms.LmsPublicKey.deserialize(public.public_bytes("bare")).verify(b"m", bare)
    assert pyhsslms.HssPublicKey.deserialize(public.public_bytes("raw")).verify(
        b"m", key.sign(b"m")
    )
    assert (key.signature_size(bare=True), key.remaining) == (len(bare), 30)
    public.verify(bare, b"m")


def test_a_mistake_is_named_and_spends_nothing():
    class Broken(io.BytesIO):
        def read(self, size):
            raise ConnectionError("gone")

    key = hbsig.generate_private_key(LMS, "k", password="secret")
    for error, text, call in [
        (TypeError, "bytes or a binary file", lambda: key.sign("text")),
        (TypeError, "binary", lambda: key.sign(io.StringIO("text"))),
        (ConnectionError, "gone", lambda: key.sign(Broken())),
        (hbsig.Error, "context", lambda: key.sign(b"m", context=b"c")),
        (hbsig.Error, "SHA2-256", lambda: key.sign(b"m", prehash="md5")),
        (hbsig.Error, "never overwritten", lambda: hbsig.generate_private_key(LMS, "k.key")),
        (hbsig.Error, "unknown set", lambda: hbsig.generate_private_key("RSA", "x")),
        (hbsig.Error, "empty", lambda: hbsig.generate_private_key(LMS, "x", password="")),
        (hbsig.Error, "passphrase", lambda: hbsig.open_private_key("k.key", password=b"wrong")),
        (hbsig.Error, "absent.key", lambda: hbsig.open_private_key("absent.key")),
        (hbsig.Error, "a secret key", lambda: hbsig.open_public_key("k.key")),
        (
            hbsig.Error,
            "stateful",
            lambda: hbsig.load_private_key(Path("k.key").read_bytes(), password="secret"),
        ),
        (TypeError, "pickled", lambda: pickle.dumps(key)),
        (TypeError, "copied", lambda: copy.copy(key)),
        (TypeError, "copied", lambda: copy.deepcopy(key)),
    ]:
        with pytest.raises(error, match=text):
            call()
    assert index(key.sign(b"m")) == 0


def test_a_stateless_key_loads_from_text():
    public = hbsig.generate_private_key(SLH, "k", password=b"p").public_key()
    key = hbsig.load_private_key(Path("k.key").read_text(), password="p")
    public.verify(key.sign(b"m"), b"m")
    assert key.remaining is None and key.set in hbsig.sets()


def test_a_restored_state_is_refused_until_it_is_claimed():
    key = hbsig.generate_private_key(LMS, "k", journal="journal")
    shutil.copy("k.key.state", "backup")
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    key.sign(b"one")
    os.chdir("..")
    shutil.copy("backup", "k.key.state")
    for refused in [key, hbsig.open_private_key("k.key")]:
        with pytest.raises(hbsig.RolledBack):
            refused.sign(b"two")
    assert key.claim(0) == index(key.sign(b"two")) == 1
    assert len(Path("journal/log.jsonl").read_text().splitlines()) >= 2


def test_a_spare_has_its_own_indices():
    hbsig.generate_private_key(LMS, "k").split(1, "spare")
    spare = hbsig.open_private_key("spare.key")
    assert index(spare.sign(b"m")) == 31
    with pytest.raises(hbsig.Exhausted):
        spare.sign(b"m")
    assert hbsig.open_private_key("k.key").remaining == 31


def test_threads_and_forked_processes_never_share_an_index():
    key, context = hbsig.generate_private_key(LMS, "k"), multiprocessing.get_context("fork")
    queue, indices = context.Queue(), [index(key.sign(b"first"))]

    def work():
        queue.put([index(key.sign(b"m")) for _ in range(5)])

    children = [context.Process(target=work) for _ in range(4)]
    for child in children:
        child.start()
    with ThreadPoolExecutor(3) as pool:
        indices += map(index, pool.map(key.sign, [b"m"] * 11))
    for child in children:
        indices += queue.get(timeout=60)
        child.join()
    assert sorted(indices) == list(range(32))


def test_ctrl_c_ends_a_key_of_hours_and_leaves_no_file():
    # A shell starts a background job with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is a Python thread, so it runs only if the interpreter's lock is released.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        hbsig.generate_private_key("LMS-SHAKE_M32_H25_W8", "k")
    assert os.listdir() == []


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/boot-loaders.md"])
def test_the_manual_runs(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    Path("app.tar").write_bytes(b"an archive")
    if "boot" in page:
        hbsig.generate_private_key(LMS, "tfm")
    exec("\n".join(blocks), {})  # noqa: S102
