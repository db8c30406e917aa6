"""What the page stores is what a hurried person saw and meant."""

import random

import pytest
from playwright.sync_api import expect
from test_page import DOCUMENTS, LABELS, opened, reviewing, saved, settle, shown_id, ticks

from benchmarks.serving import TOKEN
from conformal_text import LinearText, Project

GLANCE = 550  # milliseconds after which a card counts as seen


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    project = Project.create(
        tmp_path_factory.mktemp("p"), LABELS, pile=True, model=LinearText(), random_state=0
    )
    project.add(DOCUMENTS.texts, DOCUMENTS.ids)
    project.record(DOCUMENTS.ids[:60], DOCUMENTS.labels[:60])
    project.set_limits(0.001, 0.999)  # so that every card has a guess
    with reviewing(project.folder) as (_, port):
        yield project, port


@pytest.fixture
def page(browser, served, request):
    page = opened(browser, served[1], request.node.name[-40:])
    yield page
    page.context.close()


@pytest.fixture
def verdict(served):
    def of(id):
        store = served[0]._store
        found = store.documents.find(id).verdict
        return found and (sorted(store.book.names(found.labels)), found.note, found.who)

    return of


def ticked(page):
    return sorted(name for name, is_on in ticks(page).items() if is_on)


def tick_only(page, *names):
    for digit, (name, is_on) in enumerate(ticks(page).items(), 1):
        if is_on:
            page.keyboard.press(str(digit))
        if name in names:
            page.keyboard.press(str(digit))


def held_replies(page):
    """The verdicts wait on their way, until the test lets each go on."""
    held = []
    page.route("**/api/verdict*", lambda route: held.append(route))
    return held


@pytest.mark.parametrize("twice", ["Enter", "0", "#confirm"])
def test_a_double_press_settles_one_card(page, verdict, twice):
    id = shown_id(page)
    tick_only(page, *([] if twice == "0" else ["login"])), page.wait_for_timeout(GLANCE)
    # The second press comes as soon as the next card is there, however slow the machine is.
    again = "document.getElementById(twice === '0' ? 'none' : 'confirm').click()"
    page.evaluate(
        f"twice => new MutationObserver((_, o) => {{ o.disconnect(); {again} }})"
        ".observe(document.getElementById('document-id'), {childList: true})",
        twice,
    )
    page.dblclick(twice) if twice == "#confirm" else page.keyboard.press(twice)
    saved(page, id), page.wait_for_timeout(GLANCE)
    assert page.text_content("#news").startswith(f"Saved {id}:") and verdict(shown_id(page)) is None


def test_ticks_and_notes_made_during_a_save_are_kept(page, verdict):
    held, id = held_replies(page), settle(page, ["login"])
    page.wait_for_selector(".sending")
    tick_only(page, "login", "refund"), page.keyboard.press("Alt+n"), page.keyboard.type("late")
    held[0].continue_(), expect(page.locator("#news")).to_contain_text("confirm it again")
    assert shown_id(page) == id and verdict(id)[0] == ["login"]
    page.unroute("**/api/verdict*"), page.click("#confirm")
    expect(page.locator("#document-id")).not_to_have_text(id)
    assert verdict(id)[:2] == (["login", "refund"], "late")


def test_confirm_takes_a_typed_label_and_refuses_one_that_matches_nothing(page, verdict):
    id = shown_id(page)
    tick_only(page, "login"), page.keyboard.type(" qqqq"), page.click("#confirm")
    expect(page.locator("#news")).to_contain_text("No label matches")
    assert verdict(id) is None
    page.fill("#search", "refund"), expect(page.locator("#matches")).to_contain_text("refund")
    page.click("#confirm"), saved(page, id)
    assert verdict(id)[0] == ["login", "refund"]


def test_none_of_these_never_drops_a_persons_own_ticks(page, verdict):
    id = shown_id(page)
    tick_only(page, "login")
    for slip in (lambda: page.keyboard.press("0"), lambda: page.click("#none")):
        slip(), expect(page.locator("#news")).to_contain_text("Not saved")
    assert verdict(id) is None and ticked(page) == ["login"]


def test_undo_brings_back_ones_own_ticks_after_a_skip_and_in_a_new_tab(page, served, verdict):
    page.keyboard.press("Alt+n"), page.keyboard.type("odd"), page.keyboard.press("Enter")
    saved(page, id := settle(page, LABELS[-3:]))
    skipped = shown_id(page)
    page.wait_for_timeout(GLANCE), page.click("#skip")
    expect(page.locator("#recent li")).to_have_count(2)
    other = page.context.new_page()
    other.goto(f"http://127.0.0.1:{served[1]}/"), other.click("#undo")
    expect(other.locator("#news")).to_contain_text(f"Back at {skipped}, which you skipped")
    assert verdict(id) is not None
    other.click("#undo"), expect(other.locator("#document-id")).to_have_text(id)
    assert ticked(other) == LABELS[-3:] and other.input_value("#note") == "odd"
    assert verdict(id) is None


def test_a_late_verdict_replaces_no_newer_one(page, served, verdict):
    page.context.set_offline(True)
    id = settle(page, ["login"])
    expect(page.locator("#trouble")).to_contain_text("not saved yet")
    served[0].record([id], [["refund"]], who="a colleague"), page.context.set_offline(False)
    expect(page.locator("#trouble")).to_contain_text("Meanwhile a colleague")
    assert verdict(id)[0] == ["refund"]
    assert served[0].disagreements().query("id == @id").labels.tolist() == [["refund"], ["login"]]
    page.click("nav >> text=Coders")
    page.locator("#disagreements li", has=page.locator(f"[data-id='{id}']")).locator(
        "button"
    ).last.click()
    expect(page.locator("#news")).to_contain_text("Settled")
    assert verdict(id)[0] == ["login"] and id not in set(served[0].disagreements().id)


def test_each_tab_keeps_its_own_name(page, served, verdict):
    name, other = page.text_content("#change-name"), page.context.new_page()
    other.goto(f"http://127.0.0.1:{served[1]}/#name")
    other.fill("#who", "someone else"), other.keyboard.press("Enter")
    expect(other.locator("#card")).to_be_visible()
    saved(page, id := settle(page, ["login"]))
    assert name == f"Labelling as {verdict(id)[2]}"


def test_other_keyboards(page):
    def is_taken(**key):
        script = "key => !document.activeElement.dispatchEvent(new KeyboardEvent('keydown', key))"
        return page.evaluate(script, key | {"bubbles": True, "cancelable": True})

    assert not is_taken(key="ß", code="KeyS", altKey=True)
    assert not is_taken(key="Dead", code="KeyU", altKey=True)
    for key in ({"key": "Enter"}, {"key": "1"}, {"key": "s", "altKey": True}):
        assert not is_taken(isComposing=True, **key)
    before = list(ticks(page).values())
    assert is_taken(key="é", code="Digit2") and list(ticks(page).values())[1] != before[1]


def test_confirm_stays_in_one_place_within_a_thumbs_reach(browser, served):
    page = opened(browser, served[1], viewport={"width": 360, "height": 640}, has_touch=True)
    places = []
    for _ in range(3):
        places.append(page.locator("#confirm").bounding_box())
        page.keyboard.press("Alt+n"), page.keyboard.press("Enter")
        places.append(page.locator("#confirm").bounding_box()), saved(page, settle(page, ["login"]))
    assert places == places[:1] * 6 and 540 < places[0]["y"] < 640 - places[0]["height"]


@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk_stores_only_what_was_on_the_screen(browser, served, verdict, seed):
    """Whenever a verdict leaves a tab, the screen is noted. Nothing else may be stored."""
    (project, port), rng = served, random.Random(seed)
    context, screens, held, fate = browser.new_context(), [], [], ["passes"]
    context.expose_function("noteScreen", screens.append)
    context.add_init_script(
        """const keep = Storage.prototype.setItem;
        Storage.prototype.setItem = function (key, value) {
          const text = (id) => document.getElementById(id).textContent;
          const rows = document.querySelectorAll("#choices li:has(:checked) bdi");
          if (key.includes(" unsent ") && !this.getItem(key)) {
            const { labels } = JSON.parse(value).given;
            const names = [...rows].map((row) => row.textContent).sort();
            const shown = labels?.length === 0 ? [] : names;
            const who = text("change-name").replace("Labelling as ", "");
            const note = document.getElementById("note").value;
            if (labels) noteScreen([text("document-id"), shown, note, who]);
          }
          keep.call(this, key, value);
        };"""
    )

    def on_the_way(route):
        if fate[0] == "slow":
            held.append(route)
        elif fate[0] == "passes":
            route.continue_()
        else:
            fate[0] == "reply lost" and route.fetch(), route.abort()

    def let_go():
        fate[0] = "passes"
        while held:
            held.pop().continue_()

    context.route("**/api/verdict*", on_the_way)
    store, tabs = project._store, [context.new_page(), context.new_page()]
    for k, tab in enumerate(tabs):
        tab.on("pageerror", lambda error: pytest.fail(str(error)))
        (
            tab.goto(f"http://127.0.0.1:{port}/?token={TOKEN}"),
            tab.goto(f"http://127.0.0.1:{port}/#name"),
        )
        tab.fill("#who", f"walker {seed} {k}"), tab.keyboard.press("Enter")
        expect(tab.locator("#card")).to_be_visible()
    first, keys = (
        store.verdicts.last(),
        ["1", "2", "3", "0", "Enter", "Enter", "Enter", "Escape", "Alt+s", "Alt+u"],
    )

    def stored_so_far():
        return [
            [one.id, sorted(store.book.names(kept.labels)), kept.note, kept.who]
            for one in store.documents.having()
            for kept in store.verdicts.of(one.number)
            if kept.number > first and kept.labels is not None
        ]

    for step in range(1000):
        # A busy page ignores keys, so on a slow machine it takes more steps to store enough.
        if step >= 220 and len(stored_so_far()) > 8:
            break
        tab, luck = rng.choice(tabs), rng.random()
        if luck < 0.7:
            tab.keyboard.press(rng.choice(keys))
        elif luck < 0.8:
            tab.dispatch_event(rng.choice(["#confirm", "#none", "#undo"]), "click")
        elif luck < 0.84:
            tab.keyboard.type(rng.choice([" refund", " log", "qq", " qq"]))
        elif luck < 0.87:
            tab.keyboard.press("Alt+n"), tab.keyboard.type("x"), tab.keyboard.press("Enter")
        elif luck < 0.89:
            let_go(), tab.reload()
        else:
            let_go()
            fate[0] = rng.choice(["passes", "passes", "slow", "lost", "reply lost"])
        tab.wait_for_timeout(rng.choice([0, 20, 100]))
    let_go()
    tabs[0].wait_for_function("() => !Object.keys(localStorage).some(k => k.includes(' unsent '))")
    context.close()
    stored = stored_so_far()
    assert len(stored) > 8 and [row for row in stored if row not in screens] == []
    assert {(id, *labels) for id, labels, _, _ in screens} == {
        (id, *labels) for id, labels, _, _ in stored
    }
