"""python -m tests.try_installed COMMAND checks an installation that has none of the extras."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.terminals import Terminal


def main(command):
    os.environ.pop("PYTHONPATH", None)
    os.environ["XDG_STATE_HOME"] = str(Path.cwd())
    with Terminal([command, "--pace", "max"]) as terminal:
        terminal.see("Greedy route: 8 steps, return 3. Optimal.")
        terminal.type("C1")
        terminal.see("runs, done")
        terminal.type("q")
        assert terminal.finish() == 0
    assert json.loads(subprocess.check_output([command, "train", "motorbike", "--json"]))["optimal"]
    refused = subprocess.run(
        [command, "export", "--chart", "a.png"], capture_output=True, text=True
    )
    assert refused.returncode == 2
    assert "pip install" in refused.stderr
    print("The installed command opens the app, trains, and names a missing extra.")


if __name__ == "__main__":
    main(sys.argv[1])
