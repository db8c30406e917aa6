"""The docs' examples run, and what the docs store is current.

Python examples are notebook cells, which `nbdev_test` runs.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from chat_server import chat_server, labelled
from click.testing import CliRunner
from conftest import ROOT, run
from test_headlines import need
from test_interface import every_command
from test_review import reviewed
from test_structure import main_path

from benchmarks import corpora
from conformal_text import generate_documents
from conformal_text._cli.cli import commands
from scripts import notebooks, readme
from scripts.finish_site import write_survey_report

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
PROSE = {
    path: "\n".join(
        "".join(cell["source"])
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]
        if cell["cell_type"] == "markdown"
    )
    for path in notebooks.notebooks()
}
HELP = [command.epilog or "" for command in (commands, *every_command().values())]
EXAMPLES = re.findall(
    r"^ *conformal-text (.*?) *(?:#.*)?$", "\n".join([*PROSE.values(), *HELP]), re.M
)
GENERATED = [
    ROOT / "nbs/index.ipynb",
    *notebooks.notebooks(ROOT / "nbs/results"),
    ROOT / "nbs/reference/02_command_line.ipynb",
]


def set_up_project(step, folder):
    Path("labels.csv").write_text("label\nlogin\nupgrade\nrefund\n")
    if step != "init":
        run(f"project init {folder} --labels labels.csv --model linear")
        table = pd.read_csv("new.csv").assign(region="North", age=30, started="2026-03-01")
        table.to_csv("new.csv", index=False)
        run(f"project add {folder} new.csv"), run(f"project sheet {folder} -o sheet.xlsx")


@pytest.fixture
def language_model():
    with chat_server(lambda _: labelled(["login"])) as served:
        yield served


@pytest.mark.parametrize("name", ["00_survey", "01_pile", "04_review"])
def test_the_guides_on_real_corpora_show_current_output(name):
    """Their cells are marked slow, since they need the corpora."""
    need(corpora.survey, "ANES problem")
    cells = notebooks.executed(path := ROOT / f"nbs/guides/{name}.ipynb", slow=True).cells
    assert notebooks.stale_outputs(path, cells) == []
    assert "$ conformal-text project add" in str([cell.get("outputs") for cell in cells])


@pytest.mark.parametrize("example", sorted(set(EXAMPLES)))
def test_command_line_examples_run(desk, example, request):
    arguments = shlex.split(example)
    if "--url" in arguments:
        url, _ = request.getfixturevalue("language_model")
        arguments[arguments.index("--url") + 1] = url
    if arguments[0] == "monitor":
        reviewed(arguments[2], generate_documents(300, random_state=3))
    if arguments[0] == "project":
        set_up_project(*arguments[1:3])
    if "--scheduler" in arguments:
        (desk / "parts").mkdir()
        (desk / "parts/a.jsonl").write_text('{"text": "refund"}\n')
        address = request.getfixturevalue("client").scheduler.address
        arguments[arguments.index("--scheduler") + 1] = address
    result = CliRunner().invoke(commands, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def code_cells(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def shown(cell):
    return not re.search(r"^#\| (export$|hide|echo: false|default_exp)", cell, re.M)


@pytest.mark.parametrize(
    "path",
    [
        *notebooks.notebooks(ROOT / "nbs/guides"),
        ROOT / "nbs/index.ipynb",
        *(ROOT / "nbs" / page for page in main_path()),
    ],
    ids=lambda path: path.stem,
)
def test_the_code_on_a_page_runs_as_shown(path, tmp_path):
    """Where a page hides nothing before its last visible cell, `nbdev_test` has run just that."""
    cells = [cell for cell in code_cells(path) if "#| default_exp" not in cell]
    visible = list(filter(shown, cells))
    if visible != cells[: len(visible)]:
        script = "\n".join(cell for cell in visible if "#| slow" not in cell)
        done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()


def test_no_module_is_described_by_a_question():
    modules = (ROOT / "conformal_text").glob("_*/[a-z]*.py")
    first_lines = {path.name: path.read_text(encoding="utf-8").split("\n")[0] for path in modules}
    assert [name for name, line in first_lines.items() if not line.endswith('."""')] == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("format 3", "format 4"),
        ("by 0.1.0", "by 0.3.0"),
        ("'format_version': 3", "'format_version': 4"),
        ("Old()", "New()"),
    ],
)
def test_a_stale_output_is_noticed_and_another_figure_is_not(before, after):
    def said(text):
        return notebooks.said_by({"outputs": [{"name": "stdout", "text": text}]})

    assert said(before) != said(after) and said(f"{before}, 0.25") == said(f"{before}, 0.26")


def test_each_model_has_one_name():
    sections = (ROOT / "benchmarks/results.json").read_text(encoding="utf-8")
    texts = {path.name: text for path, text in PROSE.items()} | {"results.json": sections}
    assert [name for name, text in texts.items() if "default model" in text] == []


def test_the_sample_report_in_the_repository_is_current(tmp_path):
    def words(path):
        without_workbook = re.sub('base64,[^"]*', "", path.read_text(encoding="utf-8"))
        return set(re.findall("[a-z]{4,}", without_workbook))

    need(corpora.survey, "concerns")
    write_survey_report(tmp_path / "new.html", quotations=[])
    assert words(tmp_path / "new.html") == words(ROOT / "nbs/samples/survey.html")


def test_no_python_hides_in_prose_where_nothing_runs_it():
    assert [path.name for path, text in PROSE.items() if re.search("``` ?python", text)] == []


@pytest.mark.parametrize("path", GENERATED, ids=lambda path: path.stem)
def test_stored_tables_are_current(path):
    def tables(cells):
        outputs = (output.get("data", {}) for cell in cells for output in cell.get("outputs", []))
        return [
            "".join(data["text/markdown"]).split() for data in outputs if "text/markdown" in data
        ]

    stored = tables(json.loads(path.read_text(encoding="utf-8"))["cells"])
    assert stored and stored == tables(notebooks.executed(path).cells), "Run `make pages`."


def test_the_readme_is_current_and_its_links_work():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    assert text == readme.content(), "Run `make pages`."
    links = re.findall(r"\]\((?!https:)([^)#]+)", text)
    assert len(links) > 10 and [link for link in links if not (ROOT / link).exists()] == []
