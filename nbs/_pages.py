"""Helpers for the pages that export nothing: results, tables, shell examples and the API."""

import inspect
import json
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from IPython.display import Markdown

import conformal_text

ROOT = Path(__file__).resolve().parent.parent
is_public = runpy.run_path(str(ROOT / "scripts/public.py"))["is_public"]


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


def method(name: str) -> Markdown:
    section = _section(name)
    return Markdown(
        f"<small>**Method.** {section['method']} Run by `python -m benchmarks {name}` on "
        f"{section['hardware']}.</small>"
    )


def shell(line: str, folder: str, most: int = 40, status: int = 0, everything: bool = False) -> str:
    """Run a `conformal-text` command in `folder`, and show it with the start of its output.

    Returns its standard output or, with `everything`, its messages too.
    """
    program, *arguments = shlex.split(line)
    command = [Path(sys.executable).with_name(program), *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != status:
        raise RuntimeError(done.stderr + done.stdout)
    shown = (done.stderr + done.stdout).splitlines()
    print("\n".join([f"$ {line}", *shown[:most], *(["..."] if len(shown) > most else [])]))
    return done.stderr + done.stdout if everything else done.stdout


def _signature(name: str, function: Any) -> str:
    signature, parts = inspect.signature(function), []
    for p in signature.parameters.values():
        if p.kind is p.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        if p.name != "self":
            default = "" if p.default is p.empty else f" = {p.default!r}"
            parts.append(f"{p.name}: {p.annotation}{default}")
    result = "" if inspect.isclass(function) else f" -> {signature.return_annotation}"
    text = f"{name}({', '.join(parts)}){result}"
    if len(text) > 80:
        text = f"{name}(\n" + "".join(f"    {part},\n" for part in parts) + f"){result}"
    return "``` python\n" + re.sub(r"\b(Floats|Ints|Bits)\b", "ndarray", text) + "\n```"


def api(*names: str, built_by_users: bool = True) -> Markdown:
    """The signature and docstring of each public name, and of its methods."""
    blocks = []
    for name in names:
        thing = getattr(conformal_text, name)
        blocks += [f"### {name}", _signature(name, thing) if built_by_users else ""]
        blocks.append(inspect.cleandoc(thing.__doc__))
        owners = [k for k in getattr(thing, "__mro__", ()) if "conformal_text" in k.__module__]
        for attribute in dict.fromkeys(a for k in owners for a in vars(k) if is_public(a)):
            member = getattr(thing, attribute)
            if inspect.isfunction(member) and "conformal_text" in member.__module__:
                blocks += [_signature(f".{attribute}", member), inspect.getdoc(member)]
            elif isinstance(member, property):
                blocks.append(f"`.{attribute}`: {inspect.getdoc(member)}")
    return Markdown("\n\n".join(filter(None, blocks)))
