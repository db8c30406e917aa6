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
    modules = [*ROOT.glob("conformal_text/_project/*.py"), *ROOT.glob("conformal_text/_[wc]*/*.py")]
    speakers = {path.stem for path in modules if sql.search(path.read_text(encoding="utf-8"))}
    assert {name.split("_")[0] for name in speakers} == {"database", "migrations", "store"}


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
    sidebar = (ROOT / "_quarto.yml").read_text(encoding="utf-8")
    return re.findall(
        r"\S+\.ipynb", sidebar.split("section: The main path")[1].split("section: The source")[0]
    )


def test_the_first_page_of_the_book_lists_the_main_path_in_order():
    first, *rest = main_path()
    steps = re.findall(r'"\d\. .*', (ROOT / "nbs" / first).read_text(encoding="utf-8"))
    assert re.findall(r"(\w+\.ipynb)", "".join(steps)) == [page.split("/")[1] for page in rest]


def test_pages_on_the_main_path_show_their_code_in_steps():
    for page in main_path()[1:]:
        cells = json.loads((ROOT / "nbs" / page).read_text(encoding="utf-8"))["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        shown = [c for c in code if not re.search(r"#\| (export\n|hide|default_exp|code-fold)", c)]
        assert len(shown) >= 2, page


def test_every_figure_has_a_caption():
    for path in notebooks():
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
                assert "#| fig-cap:" in "".join(cell["source"]), path
