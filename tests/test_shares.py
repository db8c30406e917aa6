"""Shares of respondents, their differences, and a report that names nobody."""

import io
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from click.testing import CliRunner
from conftest import run

from benchmarks import groups
from benchmarks.redrawing import Redrawn
from benchmarks.working import work_through
from conformal_text import LinearText, Project, generate_documents
from conformal_text._cli.cli import commands
from conformal_text._web.review_queue import ReviewQueue

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")


def labelled(folder, labels, codebook=("price", "staff"), **columns):
    project = Project.create(folder / "p", codebook, pile=True, model=LinearText())
    project.add(
        [f"answer {i}" for i in range(len(labels))], range(len(labels)), labels, columns=columns
    )
    return project


def written(project, folder, **choices):
    """The words of the page, and the cells of the workbook."""
    project.report(folder / "r.html", **choices), project.report(folder / "r.xlsx", **choices)
    book = openpyxl.load_workbook(io.BytesIO((folder / "r.xlsx").read_bytes()))
    cells = [str(cell) for sheet in book for row in sheet.values for cell in row]
    return (folder / "r.html").read_text(encoding="utf-8"), " | ".join(cells)


def test_each_question_has_its_own_base_and_a_person_counts_once(tmp_path):
    rows = [(i, "cheap", "price", "dear" * (i < 10), "price" * (i < 10)) for i in range(40)]
    rows += [(i, "", "", "", "") for i in range(40, 50)]
    pd.DataFrame(rows, columns=["id", "Q1", "Q1 code", "Q2", "Q2 code"]).to_csv(
        tmp_path / "s.csv", index=False
    )
    project = Project.create(tmp_path / "p", ["price"], pile=True, model=LinearText())
    project.add_file(tmp_path / "s.csv", questions=["Q1", "Q2"])
    columns = ["question", "n", "share"]
    assert project.shares()[columns].values.tolist() == [["", 40, 1], ["Q1", 40, 1], ["Q2", 10, 1]]
    assert project.shares(base="all").share.tolist() == [0.8, 0.8, 0.2]
    page, _ = written(project, tmp_path)
    assert "Any question" in page and "the 10 respondents who answered, of 50" in page


def two_questions(folder, second_code):
    rows = [(i, f"a {i}", "price", f"b {i}", second_code, "NS"[i % 2]) for i in range(40)]
    table = pd.DataFrame(rows, columns=["id", "Q1", "Q1 code", "Q2", "Q2 code", "rgn"])
    table.to_csv(folder / "s.csv", index=False)
    project = Project.create(folder / "p", ["price", "staff"], pile=True, model=LinearText())
    project.add_file(folder / "s.csv", questions=["Q1", "Q2"])
    return project


@pytest.mark.parametrize(
    ("second_code", "expected"),
    [
        ("staff", {"Q1": ["price"], "Q2": ["staff"]}),
        ("price; staff", {"Q1": ["price"], "Q2": ["price", "staff"], "Any question": ["price"]}),
    ],
)
def test_a_question_lists_only_the_topics_that_came_up_under_it(tmp_path, second_code, expected):
    page, cells = written(two_questions(tmp_path, second_code), tmp_path, quotations=[])
    sections = re.findall(r'<h2 id="about.*?>(.*?)</h2>(.*?)</table>', page, re.DOTALL)
    found = [(title, re.findall(r'rem"><bdi>(.*?)<', table)) for title, table in sections]
    assert found == list(expected.items())
    assert re.search(r"that was read has\s+“<bdi>staff</bdi>”\.\s+The true .* up to 6\.3%", page)
    assert "Q1 | None | Total | staff | 40 | 0 |" in cells


def test_headings_replace_the_names_of_columns(tmp_path):
    project, headings = two_questions(tmp_path, "staff"), {"Q1": "<i>Why?", "rgn": "Region"}
    page, cells = written(project, tmp_path, by="rgn", headings=headings)
    assert ">&lt;i&gt;Why?</h2>" in page and "By <bdi>Region" in page and ">Q2</h2>" in page
    assert "<i>Why? | Region | N" in cells and "rgn" not in page.split("</a></span>")[1] + cells
    line = ["project", "report", str(project.folder), "-o", str(tmp_path / "r.html"), "--heading"]
    run([*line, "Q2", "Why not?"])
    assert ">Why not?</h2>" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "No heading can be given to 'Q3'" in run([*line, "Q3", "What?"], code=1).output


@pytest.mark.parametrize("key", ["day=2026-03", "day:month=2026-03"])
def test_a_month_takes_a_heading_with_or_without_its_cut(tmp_path, key):
    days = np.repeat(["2026-03-01", "2026-04-01"], 40)
    project = labelled(tmp_path, [["price"]] * 80, day=days)
    _, cells = written(project, tmp_path, by="day:month", headings={key: "March"})
    assert "March" in cells and "2026-03" not in cells and "2026-04" in cells
    with pytest.raises(ValueError, match="No heading can be given to 'day:mnth'"):
        written(project, tmp_path, by="day:month", headings={"day:mnth": "Month"})


def test_groups_take_headings_and_a_note_stays_text(tmp_path):
    labels = [["price"] * (i < n) for n in (38, 4) for i in range(40)]
    project = labelled(tmp_path, labels, team=np.repeat([1, 2], 40), w=np.repeat([3, 1], 40))
    project.set_weight("w")
    choices = {"by": "team", "headings": {"team=1": "Sales", "team=2": " "}, "note": "=1+<b>"}
    page, cells = written(project, tmp_path, **choices)
    assert "higher in Sales (95.0%) than in 2 (10.0%)" in page and "price | Sales | 2" in cells
    assert "=1+&lt;b&gt;" in page and "| =1+<b> |" in cells
    assert re.search(r"Part of the total, weighted.*\s.*>75%<.*>25%<", page)
    assert "Part of the total | None | 0.75 | None | 0.25" in cells
    with pytest.raises(ValueError, match=r"given to '3'\. The groups of 'team' are '1', '2'"):
        written(project, tmp_path, by="team", headings={"team=3": "Sales"})
    with pytest.raises(ValueError, match="would be called '2'"):
        written(project, tmp_path, by="team", headings={"team=1": "2"})


@pytest.mark.parametrize(
    ("column", "headings", "title"),
    [
        ("Q7", {}, "Shares by topic"),
        ("Q7", {"Q7": "Why?"}, "Why?"),
        ("Why did you leave?", {}, "Why did you leave?"),
    ],
)
def test_the_one_question_of_a_file_heads_its_section(tmp_path, column, headings, title):
    table = pd.DataFrame({column: ["too dear", "Too dear.", "dear"], "labels": "price"})
    table.to_csv(tmp_path / "s.csv", index=False)
    project = Project.create(tmp_path / "p", ["price"], pile=True, model=LinearText())
    project.add_file(tmp_path / "s.csv", text=column)
    page, _ = written(project, tmp_path, headings=headings)
    assert f">{title}</h2>" in page and page.count("<blockquote") == 2


def test_the_overall_margin_of_a_forecast_narrows_every_group_as_it_says(tmp_path):
    documents = generate_documents(4000, random_state=0)
    truth, teams = dict(zip(documents.ids, documents.labels, strict=True)), np.arange(4000) % 5
    codebook, terms = sorted(set().union(*documents.labels)), {"pile": True, "random_state": 0}
    project = Project.create(tmp_path, codebook, margin=0.05, model=LinearText(), **terms)
    project.add(documents.texts, documents.ids, columns={"team": teams})
    work_through(project, truth)

    def needs():
        return project.forecast("team").query("by == 'team' and margin == 0.03").iloc[0]

    before = needs()
    assert before.readings > 200 and before.overall_margin < 0.03
    project.set_limits(margin=before.overall_margin)
    assert work_through(project, truth) < 1.5 * before.readings
    counts = project.counts("team")
    assert (counts.high - counts.low).max() / 2 / 800 < 1.2 * 0.03


def test_the_findings_come_before_the_tables(tmp_path):
    labels = [["price"] * (i < n) for n in (38, 4, 2) for i in range(40)]
    page, _ = written(
        labelled(tmp_path, labels, team=np.repeat(list("abc"), 40)), tmp_path, by="team"
    )
    finding = "higher in a (95.0%) than in b (10.0%) and in c (5.0%)"
    assert page.index("Main findings") < page.index(finding) < page.index("<table")


def test_a_finding_names_every_group_that_is_above_the_same_ones(tmp_path):
    labels = [["price"] * (i < n) for n in (36, 38, 2) for i in range(40)]
    project = labelled(tmp_path, labels, team=np.repeat(list("abc"), 40))
    page, _ = written(project, tmp_path, by="team")
    assert "higher in b (95.0%) and in a (90.0%) than in c (5.0%)" in page


def test_groups_are_drawn_on_one_scale_without_hidden_ones_or_a_catch_all(tmp_path):
    sizes = {"a": (40, 30), "b": (40, 10), "c": (12, 6), "d": (3, 3)}
    teams = [team for team, (n, _) in sizes.items() for _ in range(n)]
    labels = [["price" if i < k else "Other"] for n, k in sizes.values() for i in range(n)]
    project = labelled(tmp_path, labels, ["price", "Other"], team=teams)
    page, _ = written(project, tmp_path, by="team")
    chart = re.search(r'class="panels">(.*?)</div>', page, re.DOTALL)[1]
    assert re.findall("<bdi>(.*?)</bdi>", chart) == ["price", "a", "b"]
    top = int(re.search(r"on a scale from 0 to (\d+)%", page)[1])
    widths = [float(width) for width in re.findall(r'<rect[^>]*width="([\d.]+)%', chart)]
    assert widths == pytest.approx([7500 / top, 2500 / top], abs=0.1)
    assert page.index("“<bdi>price</bdi>”</strong>") < page.index("“<bdi>Other</bdi>”</strong>")


def test_catch_alls_go_by_name_until_they_are_chosen_and_then_outlast_edits(tmp_path):
    names = ["Other or not sure", "Weiß nicht", "price", "staff"]
    labels = [[name] for name, n in zip(names, (9, 8, 7, 6), strict=True) for _ in range(n)]
    project = labelled(tmp_path, labels, names)

    def order():
        return re.findall(r'scope="row"[^>]*><bdi>(.*?)</bdi>', written(project, tmp_path)[0])

    assert order() == [*names[1:], names[0]]
    assert (
        "no label 'x'"
        in run(["project", "set-catch-alls", str(project.folder), "x"], code=1).output
    )
    run(["project", "set-catch-alls", str(project.folder), "Weiß nicht"])
    project.relabel({"Weiß nicht": "Unklar"})
    assert order() == [names[0], "price", "staff", "Unklar"]
    assert "Unklar" not in set(project.quotations().query("chosen").label)
    project.add_labels(["Nothing"])
    assert project._store.book.names(sorted(project._store.draft.catch_alls())) == [
        "Unklar",
        "Nothing",
    ]


@pytest.mark.parametrize("names", [("price", "Rest"), ("Rest", "price")])
@pytest.mark.parametrize(("gone", "kept"), [("price", "Rest"), ("Rest", "price")])
def test_a_merged_label_is_a_catch_all_only_under_the_catch_alls_name(tmp_path, names, gone, kept):
    project = labelled(tmp_path, [["price"], ["Rest"]], names)
    project.set_catch_alls(["Rest"]), project.relabel({gone: kept})
    assert project.quotations().chosen.tolist() == [kept == "price"] * 2


def test_an_answer_with_a_topic_is_not_quoted_under_its_catch_all(tmp_path):
    project = labelled(tmp_path, [["price", "Other"]], ["price", "Other"])
    assert written(project, tmp_path, quotations=["0"])[0].count("<blockquote") == 1


def test_groups_are_named_as_the_report_has_them_and_leave_with_their_last_member(tmp_path):
    uses, days = ["app; web"] * 20 + ["Zoë Quist"], ["2026-01-05"] * 10 + ["2026-05-05"] * 11
    project = labelled(tmp_path, [["price"]] * 21, uses=uses, day=days)
    assert project.group_names("uses") == ["app", "web", "Zoë Quist"]
    headings = {"day:quarter=2026Q1": "Winter", "text": "Why?"}
    page, _ = written(project, tmp_path, by="day:quarter", headings=headings)
    assert "<bdi>Winter</bdi>" in page and ">Why?</h2>" in page
    queue = ReviewQueue(project.folder)
    queue.keep_field("group uses=web", "Site"), queue.keep_field("group uses=Zoë Quist", "Boss")
    project.remove(["20"])
    assert queue.store.draft.fields() == {"group uses=web": "Site"}
    assert b"Quist" not in (project.folder / "project.db").read_bytes()


def test_a_small_question_does_not_make_the_groups_of_a_large_one_be_read_whole(tmp_path):
    pool = generate_documents(2160, random_state=0)
    table = pd.DataFrame({"id": range(2000), "Q1": pool.texts[:2000], "rgn": ["N", "S"] * 1000})
    table = table.assign(Q2=pd.Series(pool.texts[2000:]), team=table.id % 100)
    table.to_csv(tmp_path / "s.csv", index=False)
    codebook, terms = sorted(set().union(*pool.labels)), {"pile": True, "random_state": 0}
    project = Project.create(tmp_path / "p", codebook, margin=0.05, model=LinearText(), **terms)
    project.add_file(tmp_path / "s.csv", questions=["Q1", "Q2"])
    rows, labels = project.table(), dict(zip(pool.texts, pool.labels, strict=True))
    work_through(project, dict(zip(rows.id, rows.text.map(labels), strict=True)))
    assert project.forecast("rgn").query("by == 'rgn' and margin == 0.03").readings.item() < 700
    assert "team" not in set(project.forecast("team").by)


def test_a_dropped_quotation_stays_out_through_its_copies_until_it_is_erased(tmp_path):
    project = labelled(tmp_path, [["price"]] * 9)
    project.add([text := "I am 88, and the only baker here"], ["a"], [["price"]])
    assert text in written(project, tmp_path)[0]
    spare = min({f"{i}" for i in range(9)} - set(project.quotations().id))
    queue = ReviewQueue(project.folder)
    queue.keep_pick("a", False), queue.keep_pick(spare, True)
    project.add([text.upper(), f"{text}!", f"answer {spare}."], ["b", "c", "d"], [["price"]] * 3)
    page = written(project, tmp_path)[0]
    assert "baker" not in page.lower() and f"answer {spare}<" in page
    project.remove(["a", "b"])
    assert list(queue.store.draft.picks().values()) == [True]


def test_only_the_commonest_topics_are_quoted_and_never_tersely_if_that_can_be_helped(tmp_path):
    names = [f"topic {k}" for k in range(14)]
    labels = [[name] for k, name in enumerate(names) for _ in range(k + 1)]
    project = labelled(tmp_path, labels, names)
    project.add([fuller := "An answer that says rather more than its topic"], ["x"], [names[-1:]])
    found = project.quotations()
    assert set(found.label) == set(names) and set(found.label[found.chosen]) == set(names[2:])
    assert found.text[found.label == names[-1]].iloc[0] == fuller


def test_weights_are_used_and_named(tmp_path):
    project = labelled(tmp_path, [["price"], [], [], []], w=[3, 1, 1, 1], bad=[1, -1, 1, 1])
    assert project.shares().attrs["weighting"] == "unweighted"
    project.set_weight("w")
    assert project.shares().share[0] == 0.5 and project.counts().share[0] == 0.25
    assert all("weighted by the column “w”" in own for own in written(project, tmp_path))
    assert "the column “Weight”" in written(project, tmp_path, headings={"w": "Weight"})[0]
    with pytest.raises(ValueError, match="The row '1' has the weight '-1'"):
        project.set_weight("bad")
    with pytest.raises(ValueError, match="The row 'late' has no weight"):
        project.add(["one more"], ["late"])
    assert project.shares().share[0] == 0.5


def test_groups_keep_their_order_and_choices_count_under_each(tmp_path):
    columns = {
        "size": [10, 9, 100],
        "level": ["Low", "Mid", "High"],
        "by": ["mail; phone", "phone", ""],
    }
    columns["on"] = ["2026-04-02 10:00", "2025-12-31", "2026-05-01"]
    project = labelled(tmp_path, [["price"], [], []], ["price"], **columns)
    assert project.shares("size")["size"].tolist() == ["9", "10", "100"]
    assert project.shares("level").level.tolist() == columns["level"]
    found = project.shares("by")[["by", "n", "share"]].values.tolist()
    assert found == [["mail", 1, 1], ["phone", 2, 0.5], ["", 1, 0]]
    assert project.shares("on:quarter")[["on:quarter", "n"]].values.tolist() == [
        ["2025Q4", 1],
        ["2026Q2", 2],
    ]
    with pytest.raises(ValueError, match="The row '0' has 'Low'"):
        project.shares("level:month")


@pytest.mark.parametrize(("first", "second", "differs"), [(11, 9, False), (18, 2, True)])
def test_only_real_differences_are_marked(tmp_path, first, second, differs):
    labels = [["price"] * (i < n) for n in (first, second) for i in range(20)]
    project = labelled(tmp_path, labels, wave=[1] * 20 + [2] * 20)
    (test,) = project.compare("wave").query("label == 'price'").itertuples()
    assert test.differs == differs and test.difference == pytest.approx((first - second) / 20)
    page, _ = written(project, tmp_path, by="wave")
    assert ("higher in 1 (90.0%) than in 2 (10.0%)" in page) == differs and "<circle" in page


def test_the_report_names_no_small_group_and_no_total_gives_one_away(tmp_path):
    teams = ["Legal"] + ["Sales"] * 25 + ["Works"] * 29 + ["Yard"] * 60
    project = labelled(
        tmp_path, [["staff"]] + [["price"]] * 114, team=teams, site=["N", "S"] * 57 + ["N"]
    )
    page, cells = written(project, tmp_path, by=["team", ("team", "site")])
    assert not any(name in page + cells for name in ("Legal", "Sales"))
    assert "leaves out groups with 26 respondents in all" in page
    assert "Works*" in cells and "Yard, N" in cells


def test_no_table_less_another_gives_one_person_away(tmp_path):
    teams, sites = ["Legal"] * 11 + ["Works"] * 60, ["Annex"] * 10 + ["Mill"] * 31 + ["Yard"] * 30
    project = labelled(tmp_path, [["price"]] * 71, team=teams, site=sites)
    page, cells = written(project, tmp_path, by=["team", "site"])
    assert "Legal" in page and "Annex" not in page + cells


def test_a_question_that_few_answered_is_not_shown(tmp_path):
    rows = [(i, f"cheap {i}", "price", "my boss" * (i < 1), "staff" * (i < 1)) for i in range(40)]
    table = pd.DataFrame(rows, columns=["id", "Q1", "Q1 code", "Bullied", "Bullied code"])
    table.to_csv(tmp_path / "s.csv", index=False)
    project = Project.create(tmp_path / "p", ["price", "staff"], pile=True, model=LinearText())
    project.add_file(tmp_path / "s.csv", questions=["Q1", "Bullied"])
    page, cells = written(project, tmp_path)
    assert "my boss" not in page and "Bullied" not in page + cells and "are not shown" in page


def test_weights_with_a_mark_for_thousands_are_refused(tmp_path):
    with pytest.raises(ValueError, match="The row '0' has the weight '1,200'"):
        labelled(tmp_path, [[], []], w=["1,200", "950"]).set_weight("w")


def test_parents_are_nets_with_their_children_beneath(tmp_path):
    codebook = pd.DataFrame({"label": ["money", "rude", "price"], "parent": ["", "", "money"]})
    project = labelled(tmp_path, [["price"], ["price"], ["rude"]], codebook)
    assert project.shares().set_index("label").parent["price"] == "money"
    _, cells = written(project, tmp_path)
    assert cells.index("money (net)") < cells.index("    price") < cells.index("rude")


@pytest.mark.parametrize("rest", ["Other", "No answer"])
def test_topics_are_described_and_a_catch_all_stands_last_unquoted(tmp_path, rest):
    codebook = {rest: "", "c1": "<b>Prices</b>", "staff": "Staff", "wait": ""}
    labels = [[rest]] * 6 + [["c1"]] * 3 + [["staff"]] * 2 + [["wait"]]
    page, _ = written(project := labelled(tmp_path, labels, codebook), tmp_path, quotations=[])
    assert page.index(">wait<") < page.index(f">{rest}<") and page.count(f">{rest}<") == 1
    assert set(project.quotations().query("chosen").label) == {"c1", "staff", "wait"}
    assert "&lt;b&gt;Prices" in page and ">Staff<" not in page


def test_a_command_drops_one_quotation(tmp_path):
    project = labelled(tmp_path, [["price"]] * 12)
    dropped, *kept = project.quotations().query("chosen").itertuples()
    line = ["project", "report", str(project.folder), "-o", str(tmp_path / "r.html"), "--unquote"]
    run([*line, dropped.id])
    quoted = re.findall(r"<blockquote.*?>(.*?)<", (tmp_path / "r.html").read_text(encoding="utf-8"))
    assert sorted(quoted) == sorted(one.text for one in kept) and len(kept) == 2
    assert "does not quote 'nobody'" in run([*line, "nobody"], code=1).output


def test_quotations_are_masked_and_can_be_dropped(tmp_path):
    project = labelled(tmp_path, [["price"]])
    project.add(["Ring me on 020 7946 0958 or a.b@example.org"], ["x"], [["staff"]])
    page, _ = written(project, tmp_path)
    assert "Ring me on [removed] or [removed]" in page and "answer 0" in page
    assert "Ring me" not in written(project, tmp_path, quotations=["0"])[0]
    assert "<blockquote" not in written(project, tmp_path, quotations=[])[0]


@pytest.fixture(scope="module")
def sampled(tmp_path_factory):
    pool, rng = generate_documents(2000), np.random.default_rng(0)
    truth, labels = dict(zip(pool.ids, pool.labels, strict=True)), sorted(set().union(*pool.labels))
    model, folder = LinearText(max_features=300), tmp_path_factory.mktemp("p")
    project = Project.create(folder, labels, pile=True, margin=0.03, model=model, random_state=0)
    columns = {"team": rng.zipf(1.5, 2000) % 12, "w": rng.lognormal(0, 0.3, 2000)}
    project.add(pool.texts, pool.ids, columns=columns), project.set_weight("w")
    work_through(project, truth, 100)
    return project, truth, columns


def test_groups_add_up_to_their_total(sampled):
    project, _, columns = sampled
    found, overall = project.shares("team"), project.shares().set_index("label").share
    weights = (
        pd.Series(columns["w"]).groupby(columns["team"].astype(str)).sum() / columns["w"].sum()
    )
    added = (found.share * found.team.map(weights)).groupby(found.label).sum()
    assert np.allclose(added, overall) and found.share.between(found.low, found.high).all()


def test_the_model_is_never_quoted_and_the_numbers_add_up(sampled, tmp_path):
    project, status = sampled[0], sampled[0].status()
    table = project.table().set_index("id")
    assert set(table.source[project.quotations().id]) == {"person"}
    with pytest.raises(ValueError, match="Only a text that a person has labelled"):
        project.report(tmp_path / "r.html", quotations=table.index[table.source == "model"][:1])
    assert status.n_readings + status.n_filed == 2000
    said = f"people read {status.n_readings}, and the model labelled {status.n_filed:,}"
    assert said in written(project, tmp_path)[0]


@pytest.mark.parametrize("form", ["csv", "xlsx", "parquet", "sav"])
def test_the_mean_of_the_corrected_values_is_the_share(sampled, tmp_path, form):
    project, _, columns = sampled
    project.export(path := tmp_path / f"values.{form}", wide=True, corrected=True)
    readers = {
        "csv": pd.read_csv,
        "parquet": pd.read_parquet,
        "sav": lambda p: pyreadstat.read_sav(p)[0],
    }
    table = readers.get(form, lambda path: pd.read_excel(path, engine="openpyxl"))(path)
    means = np.average(table[project.labels], axis=0, weights=columns["w"])
    assert np.allclose(means, project.shares().share, atol=1e-5)


def test_intervals_and_tests_keep_their_levels(sampled):
    project, truth, columns = sampled
    groupings = {"overall": 0 * columns["team"], "groups": columns["team"]}
    found = groups.measured(Redrawn.of(project, truth), columns["w"], groupings, n_draws=60)
    assert min(found["covered"].values()) >= 0.88 and max(found["false_marks"].values()) <= 0.1


def test_the_commands_give_what_python_gives(sampled, tmp_path):
    project = sampled[0]
    for command, expected in {
        "shares": project.shares("team"),
        "compare": project.compare("team"),
    }.items():
        arguments = ["project", command, str(project.folder), "--by", "team"]
        found = pd.DataFrame(
            json.loads(CliRunner().invoke(commands, [*arguments, "--json"]).stdout)
        )
        assert list(found) == list(expected) and np.allclose(found.low, expected.low)
        assert "weighted by the column “w”" in CliRunner().invoke(commands, arguments).stderr


def test_a_column_with_a_colon_takes_no_heading_from_another_column(tmp_path):
    columns = {"Q5": np.tile(["low", "high"], 40), "Q5:pay": np.repeat(["low", "high"], 40)}
    project = labelled(tmp_path, [["price"]] * 80, **columns)
    _, cells = written(project, tmp_path, by="Q5:pay", headings={"Q5=low": "Unhappy"})
    assert "low" in cells and "Unhappy" not in cells
