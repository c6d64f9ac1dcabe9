"""Where both of the bundle's programs start. Each is told apart by its name."""

import sys
from pathlib import Path

if Path(sys.executable).stem.endswith("-gui"):
    from topicloom_gui import app

    app.main()
else:
    from topicloom import cli

    cli.main()
