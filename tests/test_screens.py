"""The page's other screens: Find, the overview, the codebook, the coders and files."""

import pandas as pd
import pytest
from chat_server import chat_server, labelled
from conftest import write_csv
from playwright.sync_api import expect
from test_page import (  # noqa: F401
    DOCUMENTS,
    LABELS,
    TRUTH,
    is_accessible,
    opened,
    pile,
    reviewing,
    saved,
    settle,
    shown_id,
    ticks,
)
from test_true_claims import broken  # noqa: F401

from benchmarks.working import work_through
from conformal_text import LinearText, Project
from conformal_text._sheets.policy import Sight
from conformal_text._store.browsing import Filters
from conformal_text._web import screens
from conformal_text._web.review_queue import ReviewQueue, Seat

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")


def on_screen(browser, port, screen):
    page = opened(browser, port, who=None)
    page.on("dialog", lambda dialog: dialog.accept())
    page.fill("#who", "first reviewer"), page.keyboard.press("Enter")
    page.click(f"nav >> text={screen}")
    return page


def news(page, words):
    expect(page.locator("#news")).to_contain_text(words)


def test_a_count_leads_to_its_documents_and_a_correction_comes_back(browser, tmp_path):
    project = Project.create(tmp_path, LABELS, pile=True, model=LinearText(), random_state=0)
    regions = {"region": ["north", "Süd"] * 200}
    project.add(DOCUMENTS.texts, DOCUMENTS.ids, DOCUMENTS.labels, columns=regions)
    refunds = [id for id in TRUTH if "refund" in TRUTH[id]]
    with reviewing(tmp_path) as (_, port):
        page = on_screen(browser, port, "Overview")
        page.click("#shares >> text=refund")
        expect(page.locator("#found-count")).to_contain_text(f"{len(refunds)} found. Page 1")
        page.click("#following"), expect(page.locator("#found-count")).to_contain_text("Page 2")
        address, link = page.url, page.locator("#found a").nth(20)
        link.click(), expect(page.locator("#document-id")).to_have_text(refunds[50])
        page.keyboard.press("Alt+n"), page.keyboard.type("Élan"), page.keyboard.press("Enter")
        settle(page, ["refund", "login"]), expect(link).to_be_focused()
        assert page.url == address and "label=" in address
        page.fill("#find-note", "elan"), page.select_option("#find-who", "first reviewer")
        page.click("#finder button"), page.reload()
        expect(page.locator("#found-count")).to_contain_text("1 found")
        page.click("nav >> text=Overview"), page.select_option("#by", "region")
        page.click("#shares >> text=refund · Süd")
        in_south = len(set(refunds) & set(DOCUMENTS.ids[1::2]))
        expect(page.locator("#found-count")).to_contain_text(f"{in_south} found")


def test_whoever_has_browsed_an_answer_is_not_blind_to_it(pile):  # noqa: F811
    pile.set_limits(0.2, 0.8), work_through(pile, TRUTH)
    queue, before = ReviewQueue(pile.folder), pile.status().certified_error
    for number in range(1, 15):  # all of them: an audit also draws answers that were confirmed
        screens.found(queue, Filters(), number, "curious")
    pile.audit_more(10)
    batch = pile.next(10)
    pile.record(batch.ids[:5], [TRUTH[id] for id in batch.ids[:5]], who="curious")
    pile.record(batch.ids[5:], [TRUTH[id] for id in batch.ids[5:]], who="another")
    sights = [queue.store.documents.find(id).verdict.sight for id in batch.ids]
    assert sights == [Sight.SEEN] * 5 + [Sight.BLIND] * 5
    assert pile.status().certified_error == before and queue.next(Seat("a", "curious")) is None


def test_the_overview_follows_others_and_finishes_early(browser, pile):  # noqa: F811
    with reviewing(pile.folder) as (_, port):
        page = opened(browser, port)
        for _ in range(4):
            saved(page, settle(page, TRUTH[shown_id(page)]))
            page.wait_for_timeout(400)
        page.click("nav >> text=Overview")
        expect(page.locator("#figures")).to_contain_text("Labelled by people, with repeats4")
        work_through(pile, TRUTH, most=60), pile.next(1)
        expect(page.locator("#figures")).to_contain_text(f"with repeats{pile.status().n_reviewed}")
        expect(page.locator("#figures")).to_contain_text("At their pace")
        page.fill("#max-error", "8"), page.click("#limits button"), news(page, "8% wrong")
        (
            page.select_option("#model-kind", "words"),
            page.click("#model button"),
            news(page, "is set"),
        )
        page.fill("#finish-n", "20"), page.click("#finish button")
        expect(page.locator("#badge")).to_contain_text("Drawn at random")
        work_through(pile, TRUTH), page.click("nav >> text=Overview")
        expect(page.locator("#notes")).to_contain_text("stopped before")
        page.click("#audit-more button"), expect(page.locator("#card")).to_be_visible()
    assert pile.status().work_left == 100


def test_a_broken_stream_names_its_rows_and_offers_the_next_step(browser, broken):  # noqa: F811
    broken = broken[0]
    n = int(broken.table().filed_before_break.astype(bool).sum())
    with reviewing(broken.folder) as (_, port):
        page = on_screen(browser, port, "Overview")
        expect(page.locator("#plot")).to_be_visible(), is_accessible(page)
        page.click("#see-doubtful")
        expect(page.locator("#found-count")).to_contain_text(f"{n:,} found")
        page.go_back(), page.click("#read-doubtful"), expect(page.locator("#card")).to_be_visible()
    waiting = broken._store.documents.tally()
    assert n > 0 and waiting["filed_to_read"] == n and not waiting["filed"]


def test_a_stream_asks_whether_labelled_rows_are_a_sample(browser, tmp_path):
    project = Project.create(
        tmp_path / "p", sorted(set().union(*DOCUMENTS.labels)), model=LinearText()
    )
    write_csv(tmp_path / "history.csv", DOCUMENTS)
    with reviewing(project.folder) as (_, port):
        page = opened(browser, port, who=None)
        page.set_input_files("#documents-file", tmp_path / "history.csv")
        expect(page.locator("#sample-box")).to_be_visible(), page.click("#add-button")
        assert project.status().n_documents == 0
        page.check("[name=sample][value=true]"), page.click("#add-button")
        news(page, "400 new verdicts")
    assert len(project._store.decisions.all_draws()) == 400


def test_the_codebook_changes_while_people_label(browser, pile):  # noqa: F811
    pile.record(DOCUMENTS.ids[:30], DOCUMENTS.labels[:30])
    with reviewing(pile.folder) as (_, port):
        page = on_screen(browser, port, "Label")
        expect(page.locator("#card")).to_be_visible()
        id, first = shown_id(page), next(iter(ticks(page)))
        page.keyboard.type("1 courier"), page.click("#new-label"), news(page, "in the codebook now")
        assert shown_id(page) == id and ticks(page)["courier"] and ticks(page)[first]
        page.wait_for_timeout(550), page.keyboard.press("Enter"), saved(page, id)

        page.click("nav >> text=Codebook"), page.click("[aria-label='Change courier']")
        page.fill("#edit-name", "driver"), page.fill("#edit-description", "who brings it")
        is_accessible(page), page.click("#rename .main"), news(page, "Saved driver")
        page.click("[aria-label='Change billing']"), page.fill("#edit-name", "refund")
        page.click("#rename .main"), news(page, "Saved refund")
        (
            page.click("[aria-label='Change login']"),
            page.fill("#split-parts", "password\nlocked: shut out"),
        )
        page.click("#split button"), news(page, "will come up again")
        (
            page.click("[aria-label='Change damage']"),
            page.click("#retire button"),
            news(page, "Retired"),
        )
        page.fill("#rule-words", "fire"), page.click("#rules button"), news(page, "rules are saved")
        page.click("#check-new-labels"), page.wait_for_selector("#question-lists li")
        row, before = page.locator("#question-lists li").first, pile.table().set_index("id").labels
        id, asked = row.locator("a").get_attribute("data-id"), row.locator("bdi").first.inner_text()
        page.keyboard.press("Space"), page.click("#save-questions"), news(page, "Saved")
    assert set(pile.table().set_index("id").labels[id]) == {*before[id], asked}
    assert pile._store.book.descriptions()["driver"] == "who brings it"
    assert not {"billing", "login", "damage"} & set(pile.labels) and "locked" in pile.labels


def test_two_coders_measure_their_agreement(browser, pile):  # noqa: F811
    with reviewing(pile.folder) as (_, port):
        page, ids = on_screen(browser, port, "Coders"), []
        page.fill("#pair-n", "4"), page.click("#pair button"), news(page, "are drawn")
        second = opened(browser, port, "second reviewer")
        ids = [one.id for one in pile._store.documents.having() if one.is_paired]
        pile.record(ids, [["login", "refund"]] * 4, who="first reviewer")
        second.click("nav >> text=Coders"), second.click("#give-second")
        for labels in (["login"], ["login"], ["login", "billing"], ["login", "refund"]):
            expect(second.locator("#badge")).to_contain_text("second opinion")
            assert not any(ticks(second).values())
            saved(second, settle(second, labels))
        expect(second.locator("#no-card")).to_be_visible(), page.reload()
        expect(page.locator("#confusions")).to_contain_text("billing and refund: 1")
        expect(page.locator("#disagreements li")).to_have_count(3), is_accessible(page)
        page.click("#adopt"), news(page, "17% wrong and 62% found")
    assert pile.table().query("source == 'person'").labels.tolist() == [["login", "refund"]] * 4


def test_a_file_is_shown_before_it_is_added_and_can_be_erased(browser, tmp_path):
    project = Project.create(tmp_path / "p", pile=True, model=LinearText(), random_state=0)
    answers = {"Good?": DOCUMENTS.texts[:60], "Bad?": DOCUMENTS.texts[60:120]}
    with pd.ExcelWriter(tmp_path / "survey.xlsx") as book:
        pd.DataFrame({"text": ["about this file"]}).to_excel(book, sheet_name="notes", index=False)
        pd.DataFrame({"id": range(60), "shop": "north"} | answers).to_excel(
            book, sheet_name="answers", index=False
        )
    with (
        chat_server(lambda _: labelled([])) as (url, requests),
        reviewing(project.folder, "--url", url, "--model", "small") as (_, port),
    ):
        page, asked = opened(browser, port, who=None), []
        page.on("dialog", lambda dialog: asked.append(dialog.message) or dialog.accept())
        page.set_input_files("#documents-file", tmp_path / "survey.xlsx")
        page.select_option("#sheet", "answers")
        for column, role in {
            "id": "id",
            "shop": "context",
            "Good?": "question",
            "Bad?": "question",
        }.items():
            page.select_option(f"[aria-label='The role of {column}']", role)
        (
            expect(page.locator("#reading-summary")).to_contain_text("60 respondents"),
            is_accessible(page),
        )
        assert project.status().n_documents == 0
        page.click("#add-button"), news(page, "120 new documents")
        assert set(project.next(1).context[0]) == {"shop", "question"}

        page.click("#suggest button"), page.locator("#topics input").first.fill("first topic")
        page.locator("#topics button").first.click(), news(page, "Added first topic")
        is_accessible(page), page.click("nav >> text=Overview")
        assert requests == []
        page.click("#ask"), expect(page.locator("#ask-news")).to_contain_text("120 answers came")
        page.click("nav >> text=Codebook"), page.click("#suggest button")
        expect(page.locator("#topics li").first).to_be_visible()
        page.goto(f"http://127.0.0.1:{port}/#label?id=7:Good%3F")
        page.fill("#who", "first reviewer"), page.keyboard.press("Enter")
        page.click("#add-note"), page.fill("#note", "a private remark")
        assert "a private remark" in page.evaluate("JSON.stringify(sessionStorage)")
        page.click("nav >> text=Files"), page.fill("#erase-ids", "7"), page.click("#erase button")
        news(page, "Erased 2"), expect(page.locator("#topics li")).to_have_count(0)
        assert "1 respondent, with 2 documents and 0 verdicts" in asked[-1]
        assert "small at 127.0.0.1" in asked[0]
        assert "a private remark" not in page.evaluate("JSON.stringify(sessionStorage)")
        assert DOCUMENTS.texts[7] not in page.content()
        with page.expect_download() as download:
            page.click("#backup")
        download.value.save_as(tmp_path / "restored/project.db")
    assert Project(tmp_path / "restored").descriptions == {"first topic": ""}
    assert project.status().n_documents == 118 and project.labels == ["first topic"]
