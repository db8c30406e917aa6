"""Helpers for the pages that export nothing: results, tables and shell examples."""

import atexit
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from IPython.display import Markdown

ROOT = Path(__file__).resolve().parent.parent


def _section(name: str) -> dict[str, Any]:
    return json.loads((ROOT / "benchmarks/results.json").read_text(encoding="utf-8"))[name]


def figures(name: str) -> Any:
    """What one benchmark measured."""
    return _section(name)["figures"]


def table(rows: list[list[Any]], source: str | None = None, left: int = 1) -> Markdown:
    """A table with `left` columns of words; with a `source`, that benchmark's method follows."""
    rule = [":--"] * left + ["--:"] * (len(rows[0]) - left)
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (rows[0], rule, *rows[1:])]
    return Markdown("\n".join(lines) + ("\n\n" + method(source).data if source else ""))


def narrow_tables(rows: list[list[Any]], most: int, source: str | None = None) -> Markdown:
    """One table as several that fit a phone. Each has the first column, and `most` others."""
    starts = range(1, len(rows[0]), most)
    parts = [table([[row[0], *row[k : k + most]] for row in rows]).data for k in starts]
    return Markdown("\n\n".join(parts + ([method(source).data] if source else [])))


def method(name: str) -> Markdown:
    section = _section(name)
    return Markdown(
        f"<small>**Method.** {section['method']} Run by `python -m benchmarks {name}` on "
        f"{section['hardware']}, at the commit {section['commit']}.</small>"
    )


def small_project(pile: bool, batches: int = 100, margin: float | None = None) -> Any:
    """A project of 500 generated tickets, after so many batches of 20 verdicts."""
    from conformal_text import LinearText, Project, generate_documents

    room, tickets = tempfile.TemporaryDirectory(), generate_documents(500)
    atexit.register(room.cleanup)
    truth, names = dict(zip(tickets.ids, tickets.labels, strict=True)), set().union(*tickets.labels)
    levels = {"max_error": 0.1, "min_recall": 0.9, "random_state": 0, "margin": margin}
    project = Project.create(room.name, sorted(names), pile=pile, model=LinearText(), **levels)
    project.add(tickets.texts, tickets.ids, columns={"region": ["North", "South"] * 250})
    while batches and (batch := project.next(20)):
        project.record(batch.ids, [truth[id] for id in batch.ids])
        batches -= 1
    return project


def small_mode(pile: bool, batches: int = 100) -> Any:
    """The pile or the stream of a `small_project`."""
    from conformal_text._project.opening import open_mode

    return open_mode(small_project(pile, batches).folder)


def small_store(pile: bool, batches: int = 100) -> Any:
    """The store of a `small_project`."""
    return small_mode(pile, batches).store


def shell(
    line: str, folder: str, most: int | None = 40, status: int = 0, everything: bool = False
) -> str:
    """Run a `conformal-text` command in `folder`, and show it with the start of its output.

    With `most` None it is not shown.
    Returns its standard output or, with `everything`, its messages too.
    """
    program, *arguments = shlex.split(line)
    command = [Path(sys.executable).with_name(program), *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != status:
        raise RuntimeError(done.stderr + done.stdout)
    shown = (done.stderr + done.stdout).splitlines()
    if most is not None:
        print("\n".join([f"$ {line}", *shown[:most], *(["..."] if shown[most:] else [])]))
    return done.stderr + done.stdout if everything else done.stdout
