"""The review page, in a real browser, against a real server on loopback."""

import html
import json
import os
import re
import shutil
import subprocess
import time

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import PROGRAM, write_csv
from playwright.sync_api import expect

from benchmarks.fitted import table_figures
from benchmarks.serving import TOKEN, Client, served
from conformal_text import LinearText, Project, generate_documents
from conformal_text._web import review_queue
from conformal_text._web.review_queue import Seat

expect.set_options(timeout=90_000)
DOCUMENTS = generate_documents(400, random_state=5)
TRUTH = dict(zip(DOCUMENTS.ids, DOCUMENTS.labels, strict=True))
LABELS = sorted(set().union(*DOCUMENTS.labels))
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'


def reviewing(folder, *flags):
    return served(folder, *flags, server="review")


def opened(browser, port, who="first reviewer", **options):
    page = browser.new_context(**options).new_page()
    page.set_default_timeout(90_000)
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    page.goto(f"http://127.0.0.1:{port}/?token={TOKEN}")
    if who:
        page.fill("#who", who), page.keyboard.press("Enter")
        expect(page.locator("#card")).to_be_visible()
    return page


def is_accessible(page):
    found = Axe().run(page).response["violations"]
    grave = [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ]
    assert grave == [] and page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def shown_id(page):
    return page.text_content("#document-id")


def ticks(page):
    """By name, whether each label on the card is ticked."""
    row = "r => [r.querySelector('bdi').textContent, !!r.querySelector(':checked')]"
    return dict(page.eval_on_selector_all("#choices li", f"all => all.map({row})"))


def keys(page):
    return page.locator("#choices li kbd:first-of-type").all_text_contents()


def settle(page, labels):
    """By keyboard alone. The first label is ticked and unticked, which shows that it was read."""
    id = shown_id(page)
    page.keyboard.type("11")
    for key, (name, ticked) in zip(keys(page), ticks(page).items(), strict=True):
        if ticked != (name in labels):
            page.keyboard.type("." * key.count("."))
            page.keyboard.press(key.strip(".").replace("⇧", "Shift+"))
    page.keyboard.press("Enter" if labels else "0")
    return id


def saved(page, id):
    expect(page.locator("#news")).to_contain_text(f"Saved {id}:")
    page.wait_for_function("() => !document.querySelector('.sending')")


@pytest.fixture
def pile(tmp_path):
    project = Project.create(
        tmp_path / "pile", LABELS, pile=True, model=LinearText(), random_state=0
    )
    project.add(DOCUMENTS.texts, DOCUMENTS.ids)
    return project


def test_from_an_empty_folder_to_weighted_shares(browser, tmp_path):
    table = pd.DataFrame({"id": DOCUMENTS.ids, "text": DOCUMENTS.texts, "weight": [1, 2] * 200})
    table["wave"] = [1 + ("refund" in own) for own in DOCUMENTS.labels]
    table.to_csv(tmp_path / "comments.csv", index=False)
    with reviewing(tmp_path / "survey") as (_, port):
        page = opened(browser, port, who=None)
        page.fill("#typed-labels", "\n".join(LABELS))
        expect(page.locator("#for-shares")).to_be_checked()
        expect(page.locator("[name=margin]")).to_have_value("2")
        page.fill("[name=margin]", "5"), page.uncheck("[name=described]"), is_accessible(page)
        page.click("#start button.main")
        page.set_input_files("#documents-file", tmp_path / "comments.csv")
        page.click("#add-button")
        page.fill("#who", "first reviewer"), page.keyboard.press("Enter")
        while True:
            page.wait_for_selector("#card:visible, #no-card-title:text('Nothing waits'):visible")
            if not page.is_visible("#card"):
                break
            assert not page.locator("#card input:checked").count()
            saved(page, settle(page, TRUTH[shown_id(page)]))
        page.click("text=See the overview")
        expect(page.locator("#promise")).to_have_text("estimated")
        page.click("#take-weight"), expect(page.locator("#weighting")).to_contain_text("by weight")
        page.select_option("#by", "wave")
        expect(page.locator("#shares tr", has_text="refund · 2")).to_contain_text("higher than 1")
        page.click("#forecast-for-groups")
        for_groups = page.locator("#forecast tr", has_text="2 points, in each group of wave")
        expect(for_groups.locator("button")).to_have_text("Choose")
        page.click("#choose-quotations summary"), page.fill("#report-title", "March")
        page.click("#choose-headings summary"), page.get_by_label("wave", exact=True).fill("Year")
        page.get_by_label("wave=2").fill("Last spring"), page.fill("#report-note", "In brief")
        first, second = (page.locator("#quotations label").nth(k) for k in (0, 1))
        dropped, kept = (one.locator("bdi").inner_text() for one in (first, second))
        first.locator("input").uncheck(), is_accessible(page)
        page.click("#choose-catch-alls summary")
        with page.expect_response("**/do/set-catch-alls*"):
            page.locator("#catch-alls").get_by_label("login").check()
        is_accessible(page), page.evaluate("localStorage.clear()")  # as in another browser
        page.reload(), expect(page.locator("#report-title")).to_have_value("March")
        with page.expect_download() as download:
            page.click("[data-file='report.html']")
        report = html.unescape(download.value.path().read_text(encoding="utf-8"))
        page.click("#forecast-for-groups"), for_groups.locator("button").click()
        expect(page.locator("#news")).to_contain_text("about 2 points in each group")
        expect(page.locator("#go-on")).to_be_visible()
    assert download.value.suggested_filename == "March report.html"
    assert "By <bdi>Year</bdi>" in report and "in Last spring (" in report and "In brief" in report
    assert kept in report and dropped not in report and "weighted by the column" in report
    assert "<h4><bdi>refund" in report and "<h4><bdi>login" not in report
    assert dropped not in set(Project(tmp_path / "survey").quotations().query("chosen").text)
    assert Project(tmp_path / "survey").status().n_readings < 200


def test_a_second_tab_undoes_no_choice_for_the_report(browser, tmp_path):
    project = Project.create(tmp_path, LABELS, pile=True, model=LinearText())
    project.add(DOCUMENTS.texts, DOCUMENTS.ids, DOCUMENTS.labels)
    with reviewing(tmp_path) as (_, port):
        first, second = (opened(browser, port, who=None) for _ in range(2))
        for page in (first, second):
            page.evaluate("location.hash = '#overview'")
            page.click("#choose-catch-alls summary"), page.wait_for_selector("#catch-alls input")
            page.click("#choose-quotations summary"), page.wait_for_selector("#quotations input")
        quotation = first.locator("#quotations label", has=first.locator("input:checked")).first
        dropped = quotation.locator("bdi").inner_text()
        with first.expect_response("**/pick*"):
            quotation.locator("input").click()
        with second.expect_download() as download:
            second.click("[data-file='report.html']")
        report = html.unescape(download.value.path().read_text(encoding="utf-8"))
        for page, name in ((first, "login"), (second, "refund")):
            with page.expect_response("**/do/set-catch-alls*"):
                page.locator("#catch-alls").get_by_label(name).check()
    assert "<blockquote" in report and dropped not in report
    quoted = set(project.quotations().query("chosen").label)
    assert quoted and not quoted & {"login", "refund"}


def test_from_an_empty_folder_to_a_certified_table(browser, tmp_path):
    write_csv(tmp_path / "comments.csv", DOCUMENTS, labelled=False)
    with reviewing(tmp_path / "survey") as (_, port):
        page, cards = opened(browser, port, who=None), []
        page.on("response", lambda r: cards.append(r) if "/verdict" in r.url else None)
        page.fill("#typed-labels", "\n".join(f"{name}: about {name}" for name in LABELS))
        page.check("#for-table")
        page.fill("[name=max_error]", "10"), page.fill("[name=min_recall]", "90")
        page.uncheck("[name=described]"), is_accessible(page)
        page.click("#start button.main"), expect(page.locator("#add")).to_be_visible()
        page.set_input_files("#documents-file", tmp_path / "comments.csv")
        (
            expect(page.locator("#reading-summary")).to_contain_text("400 answers"),
            is_accessible(page),
        )
        page.click("#add-button")
        page.fill("#who", "first reviewer"), page.keyboard.press("Enter")
        while True:
            page.wait_for_selector("#card:visible, #no-card-title:text('Nothing waits'):visible")
            if not page.is_visible("#card"):
                break
            saved(page, settle(page, TRUTH[shown_id(page)]))
        audits = [c for c in (r.json()["card"] for r in cards[-25:]) if c and c["kind"] == "blind"]
        assert audits and not any(c["shown"] or c["why"] for c in audits)
        assert not any(choice["ticked"] for c in audits for choice in c["choices"])

        page.click("text=See the overview")
        expect(page.locator("#promise")).to_have_text("certified")
        expect(page.locator("#shares tr")).to_have_count(len(LABELS))
        page.click("#show-forecast"), expect(page.locator("#forecast meter")).to_have_count(7)
        is_accessible(page)
        downloads = {
            "table.csv": "text=The same as CSV",
            "page.html": "#certificate",
            "report.html": "[data-file='report.html']",
        }
        for name, button in downloads.items():
            with page.expect_download() as download:
                page.click(button)
            download.value.save_as(tmp_path / name)
        page.click("nav >> text=Coders"), page.click("#look")
        expect(page.locator("#slips li").first).to_be_visible()
    assert "Shares by topic" in (tmp_path / "report.html").read_text()
    table = pd.read_csv(tmp_path / "table.csv", keep_default_na=False)
    guesses = [re.findall(r"\w+", cell) for cell in table.labels]
    found = table_figures(list(table.source == "model"), guesses, table.id.map(TRUTH))
    assert (
        found["unopened"] > 0.4
        and found["table_error"] <= 0.1
        and "waiting" not in set(table.source)
    )
    assert "What was found" in (tmp_path / "page.html").read_text()


def test_two_reviewers_with_undo_skip_a_note_and_a_correction(browser, pile):
    with reviewing(pile.folder) as (_, port):
        first, second = opened(browser, port), opened(browser, port, "second reviewer")
        seen = []
        for _ in range(4):
            for page in (first, second):
                assert shown_id(first) != shown_id(second)
                seen.append(settle(page, ["login"])), saved(page, seen[-1])
        assert len(set(seen)) == pile.status().n_reviewed == 8

        first.keyboard.press("Alt+u"), expect(first.locator("#document-id")).to_have_text(seen[-2])
        assert pile.status().n_reviewed == 7
        first.keyboard.type("11"), first.keyboard.press("Alt+s")
        expect(first.locator("#document-id")).not_to_have_text(seen[-2])

        second.click("nav >> text=Find"), expect(second.locator("#find-words")).to_be_focused()
        second.keyboard.type(seen[0]), second.keyboard.press("Enter")
        expect(second.locator("#found li").first).to_contain_text("By first reviewer: login")
        is_accessible(second), second.click("#found a")
        expect(second.locator("#document-id")).to_have_text(seen[0])
        (
            second.keyboard.press("Alt+n"),
            second.keyboard.type("1 more"),
            second.keyboard.press("Enter"),
        )
        second.keyboard.type(" rfeund"), expect(second.locator("#matches li")).to_have_count(1)
        is_accessible(second)
        second.keyboard.press("Enter"), second.keyboard.press("Enter"), saved(second, seen[0])
        second.click("nav >> text=Coders")
        expect(second.locator("#disagreements")).to_contain_text("second reviewer: login; refund")
    assert Project(pile.folder)._store.documents.find(seen[0]).verdict.note == "1 more"


def test_a_reload_and_a_restart_lose_nothing(browser, pile):
    with reviewing(pile.folder) as (process, port):
        page = opened(browser, port)
        id = shown_id(page)
        page.keyboard.press("2"), page.reload()
        expect(page.locator("#choices input").nth(1)).to_be_checked()
        assert shown_id(page) == id
        process.kill(), process.wait()
    settle(page, [LABELS[1]])
    expect(page.locator("#trouble")).to_contain_text("not saved yet")
    assert pile.status().n_reviewed == 0 and "Saved" not in page.text_content("#news")
    with reviewing(pile.folder, "--port", str(port)) as (process, _):
        saved(page, id), expect(page.locator("#trouble")).to_be_empty()
        process.kill(), process.wait()
    other, context = settle(page, ["refund"]), page.context
    expect(page.locator("#trouble")).to_contain_text("not saved yet"), page.close()
    with reviewing(pile.folder, "--port", str(port)):
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{port}/?token={TOKEN}")
        expect(page.locator("#news")).to_contain_text("It is saved now")
    labels = pile.table().set_index("id").labels
    assert (labels[id], labels[other]) == ([LABELS[1]], ["refund"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_markup_stays_text_and_long_texts_fit_a_phone(browser, tmp_path, scheme):
    project = Project.create(tmp_path, {MARKUP: MARKUP, "תלונה": ""}, model=LinearText())
    text = "שלום עולם " * 500 + MARKUP + "x" * 300
    project.add([text], [MARKUP], columns={MARKUP: [MARKUP]})
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    with reviewing(tmp_path) as (_, port):
        page = opened(browser, port, MARKUP, color_scheme=scheme, **phone)
        assert page.text_content("#text") == text and page.text_content("#cells") == 2 * MARKUP
        assert page.evaluate("getComputedStyle(document.getElementById('text')).direction") == "rtl"
        is_accessible(page), page.tap("#choices label"), page.tap("#confirm"), saved(page, MARKUP)
        screens = {"find?page=1": "#found", "overview": "#shares", "codebook": "#labels"}
        for screen, place in (screens | {"coders": "#paired", "add": "#erase-file"}).items():
            page.goto(f"http://127.0.0.1:{port}/#{screen}")
            expect(page.locator(place)).to_contain_text(MARKUP if screen in screens else "o")
            is_accessible(page)
            assert page.locator("b, img[src=x]").count() == 0


def test_with_no_token_one_is_made_and_the_browser_is_opened(browser, pile, tmp_path):
    note = tmp_path / "opened"
    line = [PROGRAM, "review", pile.folder, "--port", "0"]
    environment = os.environ | {"BROWSER": f"sh -c 'echo %s > {note}.part; mv {note}.part {note}'"}
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            port, token = re.search(r":(\d+)/\?token=(\w+)", server.stderr.readline()).groups()
            assert Client(int(port)).ask(path="/api/project")[0] == 401
            assert Client(int(port), token).ask(path="/api/project")[0] == 200
            for _ in range(100):
                time.sleep(0 if note.exists() else 0.1)
            page = browser.new_page()
            page.goto(note.read_text().strip())
            expect(page.locator("#who")).to_be_visible()
            assert token not in note.read_text()
        finally:
            server.terminate()


def test_an_old_tab_saves_under_no_other_codebook_or_project(browser, pile):
    with reviewing(pile.folder) as (_, port):
        page = opened(browser, port)
        pile.relabel({LABELS[0]: LABELS[1]})
        settle(page, [LABELS[0], LABELS[4]])
        expect(page.locator("#trouble")).to_contain_text("labels have changed")
        expect(page.locator("#choices li")).to_have_count(len(LABELS) - 1)
        assert {name for name, on in ticks(page).items() if on} == {LABELS[1], LABELS[4]}
    assert pile.status().n_reviewed == 0
    shutil.rmtree(pile.folder)
    other = Project.create(pile.folder, LABELS, pile=True, model=LinearText())
    other.add(DOCUMENTS.texts, DOCUMENTS.ids)
    with reviewing(pile.folder, "--port", str(port)):
        settle(page, [LABELS[1]])
        expect(page.locator("#trouble")).to_contain_text("Another project")
    assert other.status().n_reviewed == 0


def test_an_abandoned_document_comes_back(pile, monkeypatch):
    pile.next(1)
    table = review_queue.ReviewQueue(pile.folder)
    monkeypatch.setattr(review_queue, "LEASE", 0.5)
    left = table.next(Seat("one tab", "a reviewer"))["id"]
    assert table.next(Seat("another", "a reviewer"))["id"] != left
    time.sleep(0.6)
    assert table.next(Seat("a third", "a reviewer"))["id"] == left


def test_no_route_gives_away_the_answer_of_an_audit(tmp_path):
    known = generate_documents(1200)
    project = Project.create(
        tmp_path, LABELS, model=LinearText(C=1), max_error=0.01, random_state=0
    )
    project.add(known.texts, labels=known.labels, sample=True)
    project.add(DOCUMENTS.texts, DOCUMENTS.ids)
    batch = project.next(400)
    audit, doubtful = (batch.ids[batch.audits.index(kind)] for kind in (True, False))
    assert Project(tmp_path)._store.documents.find(audit).decision.proposed
    with reviewing(tmp_path) as (_, port):

        def shown(id):
            client, at = Client.of_review(port), {"seat": "a", "who": "a", "second": False}
            card = json.loads(client.ask({"at": at, "id": id}, "/api/document")[1])["card"]
            finding = {"filters": {"words": id}, "page": 1, "who": "a"}
            line = json.loads(client.ask(finding, "/api/find")[1])["documents"][0]
            words = json.loads(client.ask(path=f"/api/words?id={id}")[1])
            is_in_order = [choice["name"] for choice in card["choices"]] == LABELS
            is_hinted = any(choice["stressed"] for choice in card["choices"]) or not is_in_order
            return bool(card["shown"]) or is_hinted, bool(line["labels"]), bool(words)

        assert shown(audit) == (False, False, False) and shown(doubtful) == (True, False, True)


def test_other_hosts_other_origins_and_the_token(pile):
    def status(port, path="/api/project", body=None, token=TOKEN, **headers):
        client = Client(port, token)
        client.headers["X-Project"] = pile._store.name
        client.headers |= {name.replace("_", "-"): value for name, value in headers.items()}
        return client.ask(body, path)[0]

    with reviewing(pile.folder, "--allow-host", "proxy.example") as (_, port):
        hosts = f"localhost:{port}", "proxy.example", "other.example"
        assert [status(port, Host=host) for host in hosts] == [200, 200, 421]
        origins = f"http://127.0.0.1:{port}", "https://proxy.example", "http://127.0.0.1:1", "null"
        found = [
            status(port, "/api/renew", {"at": {"seat": "a", "who": "a"}}, Origin=origin)
            for origin in origins
        ]
        assert found == [200, 200, 403, 403] and status(port, "/../database.py") == 404
    with reviewing(pile.folder, "--token", "secret") as (_, port):
        assert {status(port, path) for path in ("/", "/files/table.csv", "/?token=wrong")} == {401}
        assert status(port, Authorization="bEARER secret") == 200
        client = Client(port)
        client.connection.request("GET", "/?token=secret")
        cookie = client.connection.getresponse().getheader("Set-Cookie")
        assert "HttpOnly" in cookie and status(port, Cookie=cookie.split(";")[0]) == 200
    with reviewing(pile.folder.with_name("other"), "--token", "secret") as (_, port):
        assert status(port, Cookie=cookie.split(";")[0]) == 401
    line = [PROGRAM, "review", pile.folder, "--host", "0.0.0.0", "--port", "0"]
    assert "--token" in subprocess.run(line, capture_output=True, text=True, timeout=60).stderr
