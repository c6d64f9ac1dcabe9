"""Set up .venv if needed, then open the Topicloom window or run the project's checks."""

import argparse
import ctypes
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
PYTHON = (ROOT / ".python-version").read_text().strip()

# What Qt loads on Linux, and the package that has it: for apt-get, dnf and pacman.
HEADLESS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
ON_SCREEN = {
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
}
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
INSTALLERS = {
    "apt-get": [["apt-get", "update"], ["apt-get", "install", "-y"]],
    "dnf": [["dnf", "install", "-y"]],
    "pacman": [["pacman", "-S", "--needed", "--noconfirm"]],
}
CHECKS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    ["pytest"],
]


def succeeds(*command: str | Path, quiet: bool = False) -> bool:
    return subprocess.run(command, cwd=ROOT, capture_output=quiet).returncode == 0


def is_missing(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return True
    return False


def install_system_packages(needed: dict[str, tuple[str, str, str]], purpose: str) -> None:
    for column, (manager, steps) in enumerate(INSTALLERS.items()):
        if shutil.which(manager):
            commands = [
                *steps[:-1],
                steps[-1] + sorted({names[column] for names in needed.values()}),
            ]
            prefix = ["sudo", "-n"] if os.geteuid() else []
            may = not prefix or (shutil.which("sudo") and succeeds(*prefix, "true", quiet=True))
            if may and [succeeds(*prefix, *command) for command in commands][-1]:
                return
            line = " && ".join(shlex.join(["sudo", *command]) for command in commands)
            sys.exit(f"{purpose} Install what is missing with:\n  {line}")
    sys.exit(f"{purpose} Install these first:\n  {' '.join(needed)}")


def prepare_linux(testing: bool) -> None:
    libraries = HEADLESS if testing else HEADLESS | ON_SCREEN
    if missing := {name: each for name, each in libraries.items() if is_missing(name)}:
        install_system_packages(missing, "Qt needs some system libraries.")
    if testing and not any(map(shutil.which, BROWSERS)):
        install_system_packages({"chromium": ("chromium",) * 3}, "The tests need a browser.")
    # Asked of the system, because Python may carry a copy that other programs cannot see.
    listed = "PATH=$PATH:/sbin ldconfig -p | grep -q libatomic.so.1"
    if testing and not succeeds("sh", "-c", listed, quiet=True):
        packages = {"libatomic.so.1": ("libatomic1", "libatomic", "gcc-libs")}
        install_system_packages(packages, "The tests' browser driver needs a system library.")


def pip(*arguments: str, quiet: bool = False) -> bool:
    install = ["-m", "pip", "install", "--disable-pip-version-check", "-c", str(CONSTRAINTS)]
    return succeeds(BIN / "python", *install, *arguments, quiet=quiet)


def pinned(name: str) -> str:
    return next(line for line in CONSTRAINTS.read_text().split() if line.startswith(f"{name}=="))


def make_venv() -> None:
    """With the Python in .python-version, whichever one runs this script."""
    is_ours = f"import sys; sys.exit(not sys.version.startswith('{PYTHON}.'))"
    own = shutil.which("python", path=BIN)
    if own and shutil.which("pip", path=BIN) and succeeds(own, "-c", is_ours, quiet=True):
        return
    for python in ([sys.executable], [f"python{PYTHON}"], ["py", f"-{PYTHON}"]):
        if shutil.which(python[0]) and succeeds(*python, "-c", is_ours, quiet=True):
            if succeeds(*python, "-m", "venv", "--clear", VENV):
                return
            sys.exit(f"Could not make .venv. On Debian or Ubuntu, install python{PYTHON}-venv.")
    sys.exit(
        f"Topicloom runs on Python {PYTHON}, because ONNX Runtime has no build for a later one. "
        f"Install Python {PYTHON} beside your own, and start again."
    )


def install_gensim() -> bool:
    if pip(pinned("gensim"), "--only-binary", "gensim", quiet=True):
        return True
    print("Building gensim, which takes about a minute…", flush=True)
    script = ROOT / "packaging" / "build_gensim.py"
    return succeeds(BIN / "python", script, pinned("gensim"), quiet=True)


def install_torch(gpu: bool, index: str | None) -> bool:
    """On Linux, the usual build brings gigabytes of GPU libraries. It comes only on request."""
    pin = pinned("torch")
    source = ["--extra-index-url", index] if index else []
    if gpu:
        succeeds(BIN / "python", "-m", "pip", "uninstall", "-y", "torch", quiet=True)
    if gpu or sys.platform != "linux":
        return pip(pin, *source)
    print("Looking for the CPU build of torch…", flush=True)
    return pip(f"{pin}+cpu", *source, quiet=True)


def set_up(gpu: bool, torch_index: str | None) -> None:
    stamp, digest = VENV / "topicloom-installed", hashlib.sha256(bytes(ROOT))
    for file in (ROOT / "pyproject.toml", CONSTRAINTS, ROOT / ".python-version"):
        digest.update(file.read_bytes())
    before = stamp.read_text().splitlines() if stamp.exists() else []
    asked = [line for line in ("gpu" * gpu, torch_index) if line and line not in before]
    if before[:1] == [digest.hexdigest()] and not asked:
        return
    make_venv()
    has_gensim, has_torch = install_gensim(), install_torch(gpu or "gpu" in before, torch_index)
    if not pip("-e", f".[test{',gensim' * has_gensim}{',torch' * has_torch}]"):
        sys.exit("Could not install the dependencies. Check the connection and start again.")
    succeeds(BIN / "topicloom", "compile")
    if not has_gensim:
        print(
            "gensim could not be built, so doc2vec, Wikipedia dumps and the thesis's dialogue "
            "networks are left out. For them, install a C++ compiler and delete .venv."
        )
    if not has_torch:
        print(
            "No CPU build of torch was on offer, so it was left out. Only the thesis's networks "
            "and encoders without ONNX files need it. Add it with --torch-index URL or --gpu."
        )
    stamp.write_text("\n".join([digest.hexdigest(), *before[1:], *asked]))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, usage="%(prog)s [options] [test | PROJECT | FILE | --sample]"
    )
    parser.add_argument("--gpu", action="store_true", help="install torch with GPU support")
    parser.add_argument("--torch-index", metavar="URL", help="another package index for torch")
    options, rest = parser.parse_known_args()
    testing = rest[:1] == ["test"]
    if sys.platform == "linux":
        prepare_linux(testing)
    set_up(options.gpu, options.torch_index)
    if not testing:
        return subprocess.run([BIN / "topicloom-gui", *rest]).returncode
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    checks = [*CHECKS[:-1], CHECKS[-1] + rest[1:]]
    failed = [" ".join(check) for check in checks if not succeeds(BIN / check[0], *check[1:])]
    print(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
