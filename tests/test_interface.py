"""Programs depend on these names, signatures and flags. Lines may be added, never changed."""

import inspect

from conftest import ROOT

import conformal_text
from conformal_text._app.cli import commands


def plain_signature(function):
    signature = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return str(inspect.Signature([p for p in parameters if p.name != "self"]))


def interface():
    for name in conformal_text.__all__:
        thing = getattr(conformal_text, name)
        handed_out = name in ("ConformalWarning", "PredictionSets")  # never built by a user
        yield name + ("" if handed_out else plain_signature(thing))
        for attribute in dir(thing) if inspect.isclass(thing) else []:
            member = inspect.getattr_static(thing, attribute)
            function = getattr(member, "fget", member)
            ours = inspect.isfunction(function) and "conformal_text" in function.__module__
            if ours and not attribute.startswith("_"):
                yield f"{name}.{attribute}{plain_signature(member) if function is member else ''}"
    for name, command in commands.commands.items():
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


def test_the_public_interface_is_as_pinned():
    assert list(interface()) == (ROOT / "tests/interface.txt").read_text().splitlines()


def test_nothing_else_is_public():
    modules = {path.stem for path in (ROOT / "conformal_text").iterdir() if path.stem != "py"}
    assert all(name.startswith("_") for name in modules)
    assert set(dir(conformal_text)) == {*conformal_text.__all__, "__version__"}
