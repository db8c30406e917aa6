"""The shape that keeps the code readable. `make lint` checks imports and private members."""

import json
import re

from conftest import ROOT

from scripts.notebooks import notebooks


def exported_cells():
    for path in notebooks():
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            if cell["source"] and cell["source"][0].startswith("#| export"):
                yield path, cell["source"]


def test_each_folder_of_notebooks_is_one_subpackage():
    for path in {path for path, _ in exported_cells()}:
        module = re.search(r"default_exp (\w+)\.(\w+)", path.read_text(encoding="utf-8"))
        assert module.groups() == (path.parent.name[2:], path.stem[3:]), path


def test_no_exported_cell_is_much_over_a_screen():
    assert [(path.name, len(lines)) for path, lines in exported_cells() if len(lines) > 75] == []


def test_any_is_kept_for_what_a_user_or_a_file_may_hold():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "conformal_text").rglob("*.py"))
    uses = [
        line
        for source in sources
        for line in source.splitlines()
        if re.search(r"[:>\[,] ?Any\b", line)
    ]
    assert len([line for line in uses if "import" not in line]) < 30
