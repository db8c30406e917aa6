"""Keys that stay put, a codebook that changes without a wait, and the search for one label."""

import random

import pytest
from conftest import run
from playwright.sync_api import expect
from test_page import is_accessible, keys, opened, reviewing, saved, settle, shown_id, ticks

from benchmarks.working import work_through
from conformal_text import DescribedText, LinearText, Project, generate_documents
from conformal_text._models.matching import Source
from conformal_text._sheets.policy import Sight
from conformal_text._web.review_queue import ReviewQueue, Seat
from scripts.make_fixtures import tiny_encoder

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
DOCUMENTS = generate_documents(600, random_state=5)
TRUTH = dict(zip(DOCUMENTS.ids, DOCUMENTS.labels, strict=True))
LABELS = sorted(set().union(*DOCUMENTS.labels))
GOALS = {"shares": {"pile": True, "margin": 0.02}, "table": {"pile": True}, "stream": {}}
TAB = Seat("a tab", "a reviewer")


def started(folder, labels=LABELS, goal="shares", **options):
    options = {"model": LinearText(C=2), "random_state": 0} | GOALS[goal] | options
    project = Project.create(folder, labels, **options)
    project.add(DOCUMENTS.texts, DOCUMENTS.ids)
    return project


def read(project, n):
    """Returns the ids that were asked about a new label."""
    asked = []
    for _ in range(n):
        batch = project.next(1)
        asked += [id for id, own in zip(batch.ids, batch.questions, strict=True) if own]
        project.record(batch.ids, [set(TRUTH[id]) & set(project.labels) for id in batch.ids])
    return asked


@pytest.mark.parametrize("goal", GOALS)
def test_labels_made_while_coding_are_asked_about_once_and_together(tmp_path, goal):
    project = started(tmp_path, LABELS[:1], goal)
    for name in LABELS[1:]:
        assert read(project, 6) == []
        project.add_labels([name])
    assert "questions about new labels wait" in " ".join(project.status().notes)
    assert read(project, 30) == []
    asked = read(project, 90)
    assert len(asked) == len(set(asked)) > 10


@pytest.mark.parametrize("goal", GOALS)
def test_the_user_can_have_the_questions_now_with_the_likeliest_first(tmp_path, goal):
    project = started(tmp_path, [name for name in LABELS if name != "refund"], goal)
    read(project, 60), project.add_labels({"refund": "wants the money back"})
    assert "earlier rows" in run(["project", "check-new-labels", str(tmp_path)]).stderr
    batch = project.next(10)
    assert batch.questions == [["refund"]] * 10
    have_it = ["refund" in TRUTH[id] for id in batch.ids]
    assert have_it[0] and sum(have_it[:5]) >= sum(have_it[5:])


@pytest.mark.parametrize("goal", ["shares", "table"])
def test_cards_keep_coming_while_the_model_takes_in_a_new_label(tmp_path, goal):
    project = started(tmp_path, goal=goal)
    read(project, 45), project.leave_training_to_others(), project.add_labels(["praise"])
    card = ReviewQueue(tmp_path).next(TAB)
    assert "praise" in [choice["name"] for choice in card["choices"]]


def test_the_first_cards_wait_for_no_model_even_with_lessons(tmp_path, monkeypatch):
    work_through(last := started(tmp_path / "last"), TRUTH, most=60)
    project = started(tmp_path / "now", learn_from=last)
    monkeypatch.setattr(LinearText, "learn", lambda *_: pytest.fail("A model was trained."))
    assert len(project.next(20)) == 20


def test_an_edit_of_the_codebook_encodes_no_document_again(tmp_path, monkeypatch):
    model = DescribedText(tiny_encoder(str(tmp_path / "encoder")))
    project, encoded, states = started(tmp_path / "p", model=model), [], Source.states
    work_through(project, TRUTH, most=60)
    monkeypatch.setattr(
        Source, "states", lambda s, texts: encoded.extend(texts) or states(s, texts)
    )
    project.describe({"login": "cannot get in"}), project.add_labels(["praise"]), project.next(1)
    assert "cannot get in" in encoded and not set(encoded) & set(DOCUMENTS.texts)


def test_names_that_differ_in_case_or_spacing_are_one_label_and_a_merge_asks(tmp_path):
    project, costs = started(tmp_path, {"Health care": "doctors", "Jobs": "pay"}), []
    with pytest.raises(ValueError, match="'Health care' already"):
        project.add_labels(["healthcare"])
    project.record(DOCUMENTS.ids[:1], [["HEALTH CARE"]]), project.relabel({"Jobs": "JOBS"})
    with pytest.raises(ValueError, match="merges"):
        Project(tmp_path, confirm=costs.append).relabel({"JOBS": "health  Care"})
    assert project.labels == ["Health care", "JOBS"] and len(costs) == 1
    project.relabel({"JOBS": "healthcare"})
    assert project.descriptions == {"Health care": "doctors; pay"}


@pytest.mark.parametrize("goal", GOALS)
def test_a_search_finds_a_label_says_when_it_is_spent_and_is_never_blind(tmp_path, goal):
    project, found = started(tmp_path, goal=goal), []
    read(project, 50)
    unread = set(project.table().query("source != 'person'").id)
    wanted = {id for id in unread if "upgrade" in TRUTH[id]}
    while not (batch := project.next(10, label="Upgrade")).more_are_unlikely:
        project.record(batch.ids, [TRUTH[id] for id in batch.ids]), found.extend(batch.ids)
    assert len(wanted & set(found)) > 0.8 * len(wanted) and len(found) < len(wanted) + 60
    assert Sight.BLIND not in {project._store.documents.find(id).verdict.sight for id in found}
    project.record(batch.ids, [None] * 10)
    assert not set(project.next(10, label="upgrade").ids) & set(batch.ids)


def test_a_row_that_was_sought_is_read_blind_before_it_estimates(tmp_path):
    project = started(tmp_path, margin=0.001)
    sought = project.next(10, label="refund").ids
    read(project, 5), project.record(sought, [TRUTH[id] for id in sought])
    work_through(project, TRUTH, 100)
    verdicts = [project._store.documents.find(id).verdict for id in sought]
    assert {verdict.sight for verdict in verdicts} == {Sight.BLIND}


def test_a_sheet_can_seek_a_label_and_the_status_says_who_holds_what(tmp_path):
    project = started(tmp_path / "p")
    run(
        [
            "project",
            "sheet",
            str(project.folder),
            "-o",
            str(tmp_path / "r.csv"),
            "--label",
            "refund",
        ]
    )
    assert (tmp_path / "r.csv").read_text(encoding="utf-8-sig").lower().count("refund") >= 20
    project.sheet(tmp_path / "march.csv", 5), ReviewQueue(project.folder).next(TAB)
    assert "the sheet march.csv (5), a reviewer (1)" in " ".join(project.status().notes)


def test_a_key_ticks_the_same_label_on_every_card(browser, tmp_path):
    more = [f"topic {k}" for k in range(70)]
    project, rng = started(tmp_path, [*more, *LABELS], "table"), random.Random(0)
    project.record(DOCUMENTS.ids[:60], DOCUMENTS.labels[:60])
    with reviewing(tmp_path) as (_, port):
        page = opened(browser, port)
        first = dict(zip(ticks(page), keys(page), strict=True))
        assert list(first) == [*more, *LABELS] and len(set(first.values())) == len(first)
        is_accessible(page)
        for marks in (more[35:44], more[44:46], more[:2]):
            saved(page, id := settle(page, labels := [*marks, rng.choice(LABELS)]))
            assert set(project.table().set_index("id").labels[id]) == set(labels)
        page.keyboard.press("Alt+u"), expect(page.locator("#document-id")).to_have_text(id)
        assert dict(zip(ticks(page), keys(page), strict=True)) == first
        before = ticks(page)
        page.click("#search"), page.keyboard.press("ArrowDown")
        expect(page.locator("#matches")).to_be_in_viewport(), page.keyboard.press("Enter")
        assert ticks(page) == before and shown_id(page) == id


def test_a_large_codebook_has_numbers_for_keys(browser, tmp_path):
    project = started(
        tmp_path, [f"topic {chr(97 + k % 26)}{chr(97 + k // 26)}" for k in range(150)]
    )
    with reviewing(tmp_path) as (_, port):
        page = opened(browser, port)
        for number in ("123", "7", "123"):
            page.keyboard.type(number), page.keyboard.press("Enter")
        expect(page.locator("#ticked")).to_have_text(f"Ticked: {project.labels[6]}")


def test_a_list_of_questions_adds_a_label_and_drops_other(browser, tmp_path):
    project = started(tmp_path, ["Other", "login"])
    ids = project.next(30).ids
    project.record(ids, [["Other"]] * 30), project.add_labels(["refund", "cancel"])
    with reviewing(tmp_path) as (_, port):
        page = opened(browser, port)
        page.click("#check-now"), expect(page.locator("#question-lists li")).to_have_count(20)
        expect(page.locator("#question-lists h2").first).to_contain_text("refund")
        first, second = (page.locator("#question-lists li").nth(k) for k in (0, 1))
        one, two = (row.locator("a").get_attribute("data-id") for row in (first, second))
        page.keyboard.press("Space"), first.get_by_label("Other").uncheck(), is_accessible(page)
        second.locator("a").click(), expect(page.locator("#document-id")).to_have_text(two)
        saved(page, settle(page, ["login"]))
        expect(page.locator("#question-lists li")).to_have_count(20)
        page.click("#save-questions"), expect(page.locator("#question-lists li")).to_have_count(9)
        page.goto(f"http://127.0.0.1:{port}/#find?page=1&source=person")
        expect(page.locator("#found li", has_text="to be checked").first).to_contain_text("Other")
    labels = project.table().set_index("id").labels
    assert (labels[one], labels[two]) == (["refund"], ["login"])


def test_an_idle_tab_stops_holding_its_card(browser, tmp_path):
    started(tmp_path)
    with reviewing(tmp_path) as (_, port):
        page, renewals = opened(browser, port), []
        page.clock.install(), page.reload(), expect(page.locator("#card")).to_be_visible()
        page.on("request", lambda request: "renew" in request.url and renewals.append(request))
        page.clock.run_for(1_200_000), page.wait_for_timeout(300)
        n_while_idle = len(renewals)
        page.keyboard.press("1"), page.clock.run_for(60_000), page.wait_for_timeout(300)
    assert 0 < n_while_idle <= 6 and len(renewals) > n_while_idle


def test_the_page_finds_words_in_any_order_and_the_likeliest_documents(browser, tmp_path):
    project = started(tmp_path)
    words = DOCUMENTS.texts[0].split()
    with reviewing(tmp_path) as (_, port):
        page = opened(browser, port)
        page.click("nav >> text=Find"), page.fill("#find-words", " ".join(words[::-1]))
        page.keyboard.press("Enter")
        expect(page.locator("#found li").first).to_contain_text(DOCUMENTS.ids[0])
        page.select_option("#find-label", label="refund"), page.click("#seek")
        expect(page.locator("#found-count")).to_contain_text("likeliest to have refund")
        page.keyboard.press("Enter"), expect(page.locator("#badge")).to_contain_text("Found for")
        saved(page, id := settle(page, ["refund"]))
        expect(page.locator(f"#found [data-id='{id}']")).to_have_count(0)
        expect(page.locator("#found li")).to_have_count(20)
        assert not page.locator(f"#found [data-id='{id}']").count()
    assert "refund" in TRUTH[id] and project.status().n_reviewed == 1


def test_an_edited_description_is_not_dropped_in_silence(browser, tmp_path):
    project, asked = started(tmp_path), []
    with reviewing(tmp_path) as (_, port):
        page = opened(browser, port)
        page.on(
            "dialog",
            lambda d: asked.append(d.message) or (d.accept() if asked[1:] else d.dismiss()),
        )
        page.click("nav >> text=Codebook"), page.click("[aria-label='Change refund']")
        page.fill("#edit-description", "money back"), page.click("[aria-label='Change login']")
        assert "not saved" in asked[0] and page.input_value("#edit-description") == "money back"
        page.fill("#edit-name", "BILLING"), page.keyboard.press("Enter")
        expect(page.locator("#news")).to_contain_text("Saved")
    assert "merges" in asked[1] and project.descriptions["billing"] == "money back"
