"""Programs depend on these names, signatures and flags. They are what the docs show.

A signature that gains optional arguments or defaults, or a flag that gains choices, gets a new
line in interface.txt. Its older lines stay, and must still be honoured.
"""

import ast
import inspect
import re

import pytest
from conftest import ROOT

import conformal_text
from conformal_text._cli.cli import commands
from scripts.public import is_public


def plain_signature(function):
    signature = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return str(inspect.Signature([p for p in parameters if p.name != "self"]))


def every_command():
    found = dict(commands.commands)
    for group, command in commands.commands.items():
        found |= {f"{group} {name}": c for name, c in getattr(command, "commands", {}).items()}
    return found


def examples():
    """Objects whose attributes exist only once they are fitted or filled."""
    documents = conformal_text.generate_documents(300)
    yield documents
    for path in sorted(ROOT.glob("tests/models/v3/*.ctm")):
        if path.stem not in ("own", "pipeline"):
            yield (estimator := conformal_text.load(path))
            yield getattr(estimator, "model_", None)
    fitted = conformal_text.ConformalTextClassifier().fit(documents.texts, documents.labels)
    yield from (fitted, fitted.model_, fitted.measure_)
    for question in ("predict_sets", "predict_forced", "route", "route_labels", "triage"):
        yield getattr(fitted, question)(documents.texts)
    yield fitted.evaluate(documents.texts, documents.labels)
    yield fitted.check_drift(documents.texts)


def interface():
    for name in conformal_text.__all__:
        thing = getattr(conformal_text, name)
        handed_out = name in ("ConformalWarning", "PredictionSets")  # never built by a user
        yield name + ("" if handed_out else plain_signature(thing))
        for attribute in dir(thing) if inspect.isclass(thing) else []:
            member = inspect.getattr_static(thing, attribute)
            function = getattr(member, "fget", getattr(member, "__func__", member))
            ours = inspect.isfunction(function) and "conformal_text" in function.__module__
            if ours and is_public(attribute):
                is_method = not isinstance(member, property)
                arguments = plain_signature(getattr(thing, attribute)) if is_method else ""
                yield f"{name}.{attribute}{arguments}"
    for thing in examples():
        if type(thing).__name__ in conformal_text.__all__:
            pages = f"api/{type(thing).__name__}", "reference/01_api"
            account = inspect.getdoc(type(thing)) + "".join(
                (ROOT / f"nbs/{page}.ipynb").read_text(encoding="utf-8") for page in pages
            )
            shown = (
                name
                for name in vars(thing)
                if is_public(name) and re.search(rf"`{name}`|\.{name}\b", account)
            )
            yield from (f"{type(thing).__name__}.{name}" for name in shown)
    for name, command in every_command().items():
        for parameter in command.params:
            default = parameter.to_info_dict()["default"]
            choices = "|".join(getattr(parameter.type, "choices", ()))
            words = [
                name,
                *parameter.opts,
                *parameter.secondary_opts,
                choices,
                default and f"={default}",
            ]
            yield " ".join(["conformal-text", *filter(None, words)])


def honours(now, before):
    if before.startswith("conformal-text"):
        words = [[set(word.split("|")) for word in line.split()] for line in (before, now)]
        return len(words[0]) == len(words[1]) and all(map(set.issubset, *words))
    (name, _, old), (same, _, new) = before.partition("("), now.partition("(")
    if name != same or not (old and new):
        return now == before
    old, new = (
        ast.parse(f"def f({text.replace('<factory>', '[]')}: pass").body[0].args
        for text in (old, new)
    )
    added = len(new.kwonlyargs) - len(old.kwonlyargs)
    if added > 0 and None not in new.kw_defaults[-added:]:
        del new.kwonlyargs[-added:], new.kw_defaults[-added:]
    while len(new.args) > len(old.args) and new.defaults:
        new.args.pop(), new.defaults.pop()
    del new.defaults[: max(len(new.defaults) - len(old.defaults), 0)]
    return ast.dump(old) == ast.dump(new)


def test_the_public_interface_is_pinned_and_every_pin_is_honoured():
    pinned, current = (ROOT / "tests/interface.txt").read_text().splitlines(), set(interface())
    assert sorted(current - set(pinned)) == []
    assert [line for line in pinned if not any(honours(now, line) for now in current)] == []


@pytest.mark.parametrize(
    "now",
    ["f(a, b=2)", "f(a, *, b=1)", "f(a, c=0, b=1)", "f(a, b=1, *, c)", "g(a, b=1)", "f(a, b)"],
)
def test_a_break_is_noticed(now):
    assert honours("f(a, b=1, *, c=0)", "f(a, b=1)") and not honours(now, "f(a, b=1)")


def test_nothing_else_is_public():
    modules = {path.stem for path in (ROOT / "conformal_text").iterdir() if path.stem != "py"}
    assert all(name.startswith("_") for name in modules)
    pinned = (ROOT / "tests/interface.txt").read_text().splitlines()
    names = {re.match(r"[\w-]+", line)[0] for line in pinned} - {"conformal-text"}
    assert set(conformal_text.__all__) == names
    defined = {name for name in vars(conformal_text) if not name.startswith("_")}
    assert defined - names == {"importlib", "TYPE_CHECKING"}  # which `dir` and `import *` hide
