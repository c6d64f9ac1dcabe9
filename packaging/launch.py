"""Where both of the bundle's programs start. Each is told apart by its name."""

import multiprocessing
import sys
from pathlib import Path

multiprocessing.freeze_support()  # A child that compiles the models turns off here.
if Path(sys.executable).stem.endswith("-gui"):
    from topicloom_gui import app

    app.main()
else:
    from topicloom import cli

    cli.main()
