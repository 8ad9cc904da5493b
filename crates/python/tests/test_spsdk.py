"""The recipe of the guide, with the installed package, since spsdk finds it by its entry point."""

import re
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pytest

import hbsig

GUIDE = Path(__file__).parents[3] / "docs/boot-loaders.md"

pytestmark = pytest.mark.skipif(
    not entry_points(group="spsdk.sp", name="hbsig"), reason="the package is not installed"
)


def nxpimage(*arguments):
    command = [Path(sys.executable).with_name("nxpimage"), "ahab", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_container_is_built_with_one_index_and_verifies(folder, monkeypatch):
    monkeypatch.setenv("SPSDK_CACHE_FOLDER", str(folder / "cache"))
    monkeypatch.setenv("SPSDK_DEBUG_LOGGING_DISABLED", "1")
    keys = [hbsig.generate_private_key("LMS-SHA256_M32_H5_W4", f"srk{i}") for i in range(4)]
    for i, key in enumerate(keys):
        Path(f"srk{i}.bare").write_bytes(key.public_key().public_bytes("bare"))
    Path("app.bin").write_bytes(b"an image" * 100)
    config = re.search(r"```yaml\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
    Path("ahab.yaml").write_text(config)

    built = nxpimage("export", "-c", "ahab.yaml")
    assert built.returncode == 0, built.stdout + built.stderr
    assert keys[0].remaining == 31
    verified = nxpimage("verify", "-f", "mimxrt2662", "-b", "signed.bin")
    assert verified.returncode == 0, verified.stdout + verified.stderr

    signed = bytearray(Path("signed.bin").read_bytes())
    # The signature starts with its index and its type of one-time key.
    signed[signed.rindex(bytes.fromhex("0000000000000003"), 0, 2000) + 100] ^= 1
    Path("signed.bin").write_bytes(signed)
    assert nxpimage("verify", "-f", "mimxrt2662", "-b", "signed.bin").returncode != 0

    Path("ahab.yaml").write_text(config.replace("srk0.key", "srk1.key"))
    assert nxpimage("export", "-c", "ahab.yaml").returncode != 0
