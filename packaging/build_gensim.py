"""Build gensim for this Python and install it. It needs a C++ compiler: build_gensim.py PIN

gensim 4.4.0 has no wheel for Python 3.14, and its source archive holds C code from a Cython too
old to compile there. Its wheel for 3.13 holds the same code from a newer Cython, which does.
"""

import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path


def pip(*arguments: str | Path) -> None:
    command = [sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments, "--no-deps"]
    subprocess.run(command, check=True)


def main(pin: str, folder: Path) -> None:
    pip("download", pin, "-d", folder, "--only-binary", "gensim", "--python-version", "3.13")
    pip("download", pin, "-d", folder, "--no-binary", "gensim")
    with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
        archive.extractall(folder / "source")
    [source] = (folder / "source").iterdir()
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(
            source, [name for name in wheel.namelist() if name.endswith((".c", ".cpp"))]
        )
    pip("install", source)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
