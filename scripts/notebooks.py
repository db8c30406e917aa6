"""Notebook chores.

python -m scripts.notebooks run PATH ...   execute notebooks, and store their outputs
python -m scripts.notebooks slow PATH ...  the same, with their slow cells
python -m scripts.notebooks check          fail if the package is not what the notebooks export
python -m scripts.notebooks test           run nbdev_test, and fail if a stored output is stale
"""

import multiprocessing
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent
TOOLS = Path(sys.executable).parent
_STAMPS = re.compile(r"\b(0x[0-9a-f]+|[0-9a-f]{7,})\b|\de[-+]?\d+")  # hashes, addresses, exponents
_VERSIONS = re.compile(r"(?<![\d.])\d+\.\d+\.\d+(?![\d.])|(?:format|version)[\w'\"]*:? \d+")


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


def said_by(cell: Mapping[str, Any]) -> set[str]:
    """The words and the versions in a cell's outputs. Other figures may vary between machines."""
    texts = []
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if output.get("name") == "stdout":
            texts.append(output["text"])
        elif data and "image/png" not in data:
            texts.append(data.get("text/markdown") or data.get("text/plain", ""))
    text = _STAMPS.sub("", "\n".join("".join(lines) for lines in texts))
    return {*re.findall(r"[A-Za-z]+", text), *_VERSIONS.findall(text)}


def stale_outputs(path: Path, fresh: Iterable[Mapping[str, Any]]) -> list[str]:
    """How the stored outputs of a notebook differ from those of its `fresh` cells, in words."""
    stored, found = {cell.id: cell for cell in nbformat.read(path, 4).cells}, []
    for cell in fresh:
        if (old := stored.get(cell.get("id"))) and "#| hide" not in old.source:
            gone, new = said_by(old) - said_by(cell), said_by(cell) - said_by(old)
            if gone or new:
                found.append(f"{path.name} shows {sorted(gone)}, and now gives {sorted(new)}.")
    return found


def test() -> None:
    """Run nbdev_test. Each notebook's outputs are then held against those that the site shows."""
    import pandas as pd
    from nbdev import test as nbdev_tests

    class Comparing(nbdev_tests.CaptureShell):
        def __init__(self, path: Path) -> None:
            super().__init__(path)
            self.notebook = path

        def run_all(self, nb: Any, **options: Any) -> None:
            super().run_all(nb, **options)
            (room / f"{self.notebook.parent.name} {self.notebook.name}").touch()
            ran = (cell for cell in nb.cells if not options["preproc"](cell))
            if stale := stale_outputs(self.notebook, ran):
                (room / f"{self.notebook.name}.stale").write_text(
                    "\n".join(stale), encoding="utf-8"
                )

    pd.set_option("display.max_columns", 20)  # as in Jupyter, where the outputs were stored
    multiprocessing.set_start_method("fork")  # so that the workers compare too
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(nbdev_tests, "CaptureShell", Comparing),
    ):
        room = Path(folder)
        with suppress(SystemExit):  # it has said what failed, and those notebooks are missing below
            nbdev_tests.nbdev_test.__wrapped__(pause=0)
        ran = len(list(room.glob("*.ipynb")))
        stale = [path.read_text(encoding="utf-8") for path in sorted(room.glob("*.stale"))]
    if stale:
        sys.exit("\n".join([*stale, "Run these pages again: python -m scripts.notebooks run PATH"]))
    if ran != len(notebooks()):
        sys.exit(f"Only {ran} of {len(notebooks())} notebooks passed.")
    print(f"{ran} notebooks passed.")


if __name__ == "__main__":
    chores = {"run": run, "slow": partial(run, slow=True), "check": check, "test": test}
    if len(sys.argv) < 2 or sys.argv[1] not in chores:
        sys.exit(__doc__)
    chores[sys.argv[1]](*sys.argv[2:])
