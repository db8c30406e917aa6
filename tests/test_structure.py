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
        assert module.groups() == (f"_{path.parent.name.split('_')[-1]}", path.stem[3:]), path


def test_only_the_store_speaks_sql():
    sql = re.compile(r'sqlite3|"(select|insert|update|delete) .*(from|into|set) ')
    modules = ROOT.glob("conformal_text/_*/*.py")
    speakers = [path for path in modules if sql.search(path.read_text(encoding="utf-8"))]
    assert {path.parent.name for path in speakers if path.stem != "vector_store"} == {"_store"}


def sources_in(*rooms):
    paths = (path for room in rooms for path in (ROOT / "conformal_text" / room).glob("*.py"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def test_one_statement_moves_documents():
    setting = re.compile(r"update documents\s+set[^\"]*\bstate = (?!'[a-z]+'\s*\n\s*(or|and))")
    movers = {name for name, source in sources_in("_store").items() if setting.search(source)}
    assert movers - {"version_2", "version_3"} == {"documents"}


def test_the_commands_and_the_routes_use_the_one_door():
    """Only the page's own views, which are its cards, its queue and its screens, see the store."""
    past_the_door = re.compile(r"\.store\b|\._store\b(?!\.)|\._mode\b|open_mode\b")
    users = {
        name for name, text in sources_in("_cli", "_web").items() if past_the_door.search(text)
    }
    assert users == {"cards", "review_queue", "screens"}


def test_a_pile_looks_at_the_type_of_a_round_in_one_place():
    tests = re.compile(r"isinstance\(|type\(round\)")
    assert [n for n, source in sources_in("_pile").items() for _ in tests.findall(source)] == [
        "pile"
    ]


def test_no_two_notebooks_of_a_chapter_share_a_number():
    places = [(path.parent, path.name[:2]) for path in notebooks() if path.parent.name[0].isdigit()]
    assert len(places) == len(set(places))


def test_no_class_is_cut_into_private_base_classes():
    cut = [
        path.name
        for path, lines in exported_cells()
        if re.search(r"class \w+\(_[A-Z]", "".join(lines))
    ]
    assert cut == []


def test_any_is_kept_for_what_a_user_or_a_file_may_hold():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "conformal_text").rglob("*.py"))
    uses = [
        line
        for source in sources
        for line in source.splitlines()
        if re.search(r"[:>\[,] ?Any\b", line)
    ]
    assert len([line for line in uses if "import" not in line]) < 30


def main_path():
    """The papers' part of the site, and then the pages that derive the guarantees."""
    sidebar = (ROOT / "_quarto.yml").read_text(encoding="utf-8")
    steps = sidebar.split("section: 1. The papers")[1].split("section: Results")[0]
    return re.findall(r"- (\S+\.ipynb)", steps)


def test_the_first_page_of_the_book_lists_the_main_path_in_order():
    first, *rest = main_path()
    steps = re.findall(r'"\d\. .*', (ROOT / "nbs" / first).read_text(encoding="utf-8"))
    assert re.findall(r"(\w+\.ipynb)", "".join(steps)) == [page.split("/")[1] for page in rest]


def test_pages_on_the_main_path_show_their_code_in_steps():
    for page in (page for page in main_path()[1:] if page[0].isdigit()):
        cells = json.loads((ROOT / "nbs" / page).read_text(encoding="utf-8"))["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        shown = [c for c in code if not re.search(r"#\| (export\n|hide|default_exp|code-fold)", c)]
        assert len(shown) >= 2, page


def test_every_figure_has_a_caption():
    for path in notebooks():
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
                assert "#| fig-cap:" in "".join(cell["source"]), path
