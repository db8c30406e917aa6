"""Entries of the API reference, made from signatures and docstrings, as `help()` is."""

import inspect
import json
import re
from collections.abc import Callable
from functools import reduce
from pathlib import Path

from IPython.display import Markdown

import conformal_text

NBS = Path(__file__).resolve().parent
# The names in annotations that the first page of the reference explains.
TYPES = re.compile(
    "Texts|Labels?|Matrix|Keys|Seed|Floats|Ints|Bits|Members|Explanation|Json"
    "|AnyModel|LabelList|TaxonomySource|Unchecked|Source|Estimator|ColumnNames|ParityCode"
)
OPENINGS = "Promised:|Not promised:|Returns|Raises"


def entry(name: str, derivation: str | None = None, built_by_users: bool = True) -> Markdown:
    """The entry for a name such as "load" or "Routing.to_frame".

    `derivation` is the page that explains it, such as "01_theory/02_validity".
    """
    thing = reduce(getattr, name.split("."), conformal_text)
    if isinstance(thing, property):
        thing, signature = thing.fget, f"{name}: {thing.fget.__annotations__['return']}"
    else:
        signature = _signature(name.split(".")[-1], thing) if built_by_users else ""
    facts = re.sub(rf"^({OPENINGS})", r"**\1**", inspect.getdoc(thing), flags=re.M)
    # Outside code, Quarto would curl the quotes of values such as "auto".
    facts = re.sub('(`[^`]*`)|"', lambda found: found[1] or r"\"", facts)
    others = [other for other in conformal_text.__all__ if other != name.split(".")[0]]
    facts = re.sub(f"`({'|'.join(others)})`", r"[`\1`](\1.ipynb)", facts)

    words = dict.fromkeys(re.findall(r"\w+", signature))
    types = [f"[{word}]({word}.ipynb)" for word in words if word in others]
    types += [
        f"[{word}](../reference/01_api.ipynb#types)" for word in filter(TYPES.fullmatch, words)
    ]
    links = [f"Types: {', '.join(types)}."] if types else []
    if derivation:
        links.append(f"Derivation: {_link(NBS / f'{derivation}.ipynb')}.")
    links.append(f"Source: {_source(thing)}.")
    code = f"``` python\n{signature}\n```\n\n" if signature else ""
    return Markdown(f"{_contents(name)}{code}{facts}\n\n<small>{' '.join(links)}</small>")


def _contents(name: str) -> str:
    """The methods on a class's page, for screens too narrow to show the table of contents."""
    page = NBS / f"api/{name}.ipynb"
    if "." in name or not page.exists():
        return ""
    methods = re.findall(r"^##+ ([a-z]\w*)$", "\n".join(_cells(page)), re.M)
    links = ", ".join(f"[{method}](#{method})" for method in methods)
    return f"::: {{.methods .d-md-none}}\nOn this page: {links}.\n:::\n\n" if methods else ""


def _signature(name: str, function: Callable[..., object]) -> str:
    signature, parts = inspect.signature(function), []
    for p in signature.parameters.values():
        if p.kind is p.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        if p.name != "self":
            default = "" if p.default is p.empty else f" = {p.default!r}"
            parts.append(f"{p.name}: {p.annotation}{default}")
    result = "" if inspect.isclass(function) else f" -> {signature.return_annotation}"
    text = f"{name}({', '.join(parts)}){result}"
    if len(text) > 60:
        text = f"{name}(\n" + "".join(f"    {part},\n" for part in parts) + f"){result}"
    return text


def _cells(page: Path) -> list[str]:
    cells = json.loads(page.read_text(encoding="utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells]


def _link(page: Path, anchor: str = "") -> str:
    title = _cells(page)[0].splitlines()[0].removeprefix("# ")
    return f"[{title}](../{page.relative_to(NBS).as_posix()}{anchor})"


def _source(thing: Callable[..., object]) -> str:
    """A link to the cell that defines `thing`. That cell must be shown, and have a label."""
    _, package, module = thing.__module__.split(".")
    (page,) = NBS.glob(f"*{package[1:]}/??_{module}.ipynb")
    definition = rf"^(class|def) {thing.__qualname__.split('.')[0]}\b"
    (cell,) = [cell for cell in _cells(page) if re.search(definition, cell, re.M)]
    label = re.search(r"#\| label: (\S+)", cell)
    if not label or not cell.startswith("#| exports"):
        raise ValueError(f"The cell of {thing.__qualname__} needs `#| exports` and a `#| label:`.")
    _, _, method = thing.__qualname__.partition(".")  # scripts/finish_site.py marks its line
    return _link(page, f"#{label[1]}-{method}" if method else f"#{label[1]}")
