# A bundle with the window and the command line. docs/development.md says how to build it.
import sys
from pathlib import Path

import resvg_py
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from topicloom_resources import ICON

here, icon = Path(SPECPATH), Path(workpath, "topicloom.png")
icon.parent.mkdir(parents=True, exist_ok=True)
icon.write_bytes(bytes(resvg_py.svg_to_bytes(svg_path=str(ICON), width=512, height=512)))

with_data = ["topicloom_resources", "chardet", "icu4py", "pdfminer", "py3langid", "stopwordsiso"]
found = Analysis(
    [str(here / "launch.py")],
    datas=[
        *(each for package in with_data for each in collect_data_files(package)),
        *copy_metadata("topicloom", recursive=True),
        (str(icon), "."),
        (str(here / "topicloom.desktop"), "."),
    ],
    hiddenimports=[
        *collect_submodules("topicloom"),
        *collect_submodules("topicloom_gui"),
        *collect_submodules("chardet"),
    ],
    excludes=["torch", "transformers", "sentence_transformers", "tkinter", "pytest"],
    # numba keeps compiled kernels only for functions whose source is on disk.
    module_collection_mode={"topicloom": "pyz+py"},
)
code = PYZ(found.pure)
programs = [
    EXE(
        code,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=name == "topicloom",
        icon=None if sys.platform == "linux" else str(icon),
    )
    for name in ("topicloom-gui", "topicloom")
]
folder = COLLECT(*programs, found.binaries, found.datas, name="topicloom")
if sys.platform == "darwin":
    BUNDLE(folder, name="Topicloom.app", icon=str(icon))
