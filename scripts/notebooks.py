"""Notebook chores.

python -m scripts.notebooks run PATH ...   execute notebooks, and store their outputs
python -m scripts.notebooks slow PATH ...  the same, with their slow cells
python -m scripts.notebooks check          fail if the package is not what the notebooks export
python -m scripts.notebooks test           run nbdev_test, and fail if it missed a notebook
"""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent
TOOLS = Path(sys.executable).parent


def notebooks(path: Path = ROOT / "nbs") -> list[Path]:
    found = [path] if path.is_file() else sorted(path.rglob("*.ipynb"))
    return [path for path in found if ".ipynb_checkpoints" not in path.parts]


def executed(path: Path, slow: bool = False) -> nbformat.NotebookNode:
    """The notebook with fresh outputs. Unless `slow`, slow cells keep the ones they have."""
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        skipped = ("#| slow" in cell.source and not slow) or "#| eval: false" in cell.source
        cell.metadata = {"tags": ["skip-execution"]} if skipped else {}
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": path.parent}}).execute()
    for cell in notebook.cells:
        cell.metadata = {}
    return notebook


def run(*paths: str, slow: bool = False) -> None:
    os.environ["REFRESHING_PAGES"] = "1"  # or a command's new output would be a failure
    for path in (found for given in paths for found in notebooks(Path(given))):
        nbformat.write(executed(path, slow), path)
        subprocess.run([TOOLS / "nbdev_clean", "--fname", path], check=True)


def check() -> None:
    """Export a copy, so that the check changes nothing here."""

    def modules(root: Path) -> set[tuple[str, bytes]]:
        paths = (root / "conformal_text").rglob("*.py")
        return {(path.relative_to(root).as_posix(), path.read_bytes()) for path in paths}

    with tempfile.TemporaryDirectory() as room:
        shutil.copytree(ROOT / "nbs", f"{room}/nbs")
        Path(room, "conformal_text").mkdir()
        for name in ("settings.ini", "conformal_text/__init__.py"):
            shutil.copy(ROOT / name, Path(room, name))
        subprocess.run([TOOLS / "nbdev_export"], cwd=room, check=True)
        if stale := sorted({name for name, _ in modules(ROOT) ^ modules(Path(room))}):
            sys.exit(f"Not what the notebooks export: {', '.join(stale)}. Run nbdev_export.")


def test() -> None:
    command = [TOOLS / "nbdev_test", "--do_print", "--pause", "0"]
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    ran = result.stdout.count("Completed ")
    if result.returncode or ran != len(notebooks()):
        sys.exit(f"{result.stdout}\nnbdev_test failed, or ran only {ran} notebooks.")
    print(f"{ran} notebooks passed.")


if __name__ == "__main__":
    chores = {"run": run, "slow": partial(run, slow=True), "check": check, "test": test}
    if len(sys.argv) < 2 or sys.argv[1] not in chores:
        sys.exit(__doc__)
    chores[sys.argv[1]](*sys.argv[2:])
