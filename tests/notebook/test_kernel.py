"""In a real Jupyter kernel."""

import nbformat
from nbclient import NotebookClient

# A timer stands in for the notebook's stop button, which sends the same signal.
INTERRUPTING = """
import os, signal, threading
def interrupted(work):
    threading.Timer(0.15, os.kill, (os.getpid(), signal.SIGINT)).start()
    work()
"""
CELLS = [
    "import tui_rl\n%matplotlib inline",
    # So that an interrupt comes during the training, and not while its code is loaded.
    'tui_rl.train("tutorial-5x5"), tui_rl.compare("tutorial-5x5", seeds=2, episodes=2);',
    INTERRUPTING + 'interrupted(lambda: tui_rl.train("tutorial-5x5", steps=10**12))',
    'interrupted(lambda: tui_rl.compare("tutorial-5x5", alpha=[0.1, 0.5], steps=10**12))',
    'tui_rl.train("tutorial-5x5")',
]


def test_a_cell_shows_one_picture_and_an_interrupt_leaves_the_kernel_usable(monkeypatch, tmp_path):
    for name in ("JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(book, kernel_name="python3", timeout=120, allow_errors=True).execute()
    (stopped,), (also_stopped,), (result,) = (cell.outputs for cell in book.cells[2:])
    assert stopped.ename == also_stopped.ename == "KeyboardInterrupt"
    assert set(result.data) == {"text/html", "image/png", "text/plain"}
    assert "8 steps, return 3. Optimal." in result.data["text/html"]
    assert result.data["text/plain"].startswith("<Result on tutorial-5x5.")
