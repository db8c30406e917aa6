"""A pile, from no labels to its certificate."""

import numpy as np
import pandas as pd
import pytest
from conftest import rows_of, run, write_csv

from benchmarks.working import finished, new_pile, work_through
from conformal_text import Documents, LinearText, Project, generate_documents
from conformal_text._guarantees.forecast import Doubts
from conformal_text._pile import audit_phase, planning
from conformal_text._store.rounds import Attempt
from conformal_text._store.states import Request
from conformal_text._web.review_queue import Judgement, ReviewQueue, Seat

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
DOCUMENTS = generate_documents(900, random_state=5)
TRUTH = dict(zip(DOCUMENTS.ids, DOCUMENTS.labels, strict=True))
LABELS = [*sorted(set().union(*TRUTH.values())), "<b>never</b>"]


@pytest.fixture
def pile(tmp_path):
    project = Project.create(tmp_path, LABELS, pile=True, model=LinearText(), random_state=0)
    project.add(DOCUMENTS.texts, DOCUMENTS.ids)
    return project


def attempts(project):
    return project._store.rounds.every(Attempt)


def until_the_audit(project, truth=TRUTH):
    while not any((batch := project.next(20)).audits):
        project.record(batch.ids, [truth[id] for id in batch.ids])
    return batch


def test_a_pile_is_certified_and_says_what_it_never_saw(pile, tmp_path):
    batch = until_the_audit(pile)
    status = pile.status()
    assert not any(batch.suggestions) and status.n_filed == 0 and status.work_left > 10
    with pytest.raises(ValueError, match="no certificate yet"):
        pile.certificate()
    work_through(pile, TRUTH)
    found, status, counts = finished(pile, TRUTH), pile.status(), pile.counts()
    assert status.done and status.promise == "certified" and found["unopened"] > 0.55
    assert found["table_error"] <= 0.05 and found["table_recall"] >= 0.95
    assert status.rare_labels == {"<b>never</b>": 0} and "never" in str(status)
    true = [sum(name in row for row in TRUTH.values()) for name in counts.label]
    assert ((counts.by_hand <= true) & (counts.low <= true) & (true <= counts.high)).all()
    assert f"{attempts(pile)[-1].progress.drawn} of those" in " ".join(pile.certificate().split())
    pile.certificate(tmp_path / "page.html")
    assert "<b>" not in (tmp_path / "page.html").read_text()


def test_a_skipped_audit_holds_the_certificate_up(pile):
    hard = until_the_audit(pile).ids[0]
    for _ in range(30):
        batch = pile.next(20)
        pile.record(batch.ids, [None if id == hard else TRUTH[id] for id in batch.ids])
    assert batch.ids == [hard] and not pile.status().done and len(attempts(pile)) == 1
    work_through(pile, TRUTH)
    assert pile.status().n_filed > 500


def test_what_ends_a_certificate_and_what_does_not(pile):
    audits = until_the_audit(pile).ids
    work_through(pile, TRUTH)
    filed = pile.table().query("source == 'model'").id.iloc[0]
    pile.record([filed], [TRUTH[filed]])
    pile.relabel({"<b>never</b>": "rare"})
    assert pile.add(DOCUMENTS.texts, DOCUMENTS.ids) == 0 and pile.status().done
    pile.record(audits, [["rare"]] * len(audits))
    assert not pile.status().done and pile.status().n_filed == 0
    pile.record(audits, [TRUTH[id] for id in audits])
    pile.relabel({"rare": None})
    assert pile.status().promise == "certified"
    for change in (lambda: pile.add(["refund"], ["x"]), lambda: pile.relabel({"login": None})):
        work_through(pile, TRUTH | {"x": ["refund"]})
        change()
        assert not pile.status().done and pile.status().n_filed == 0
    risks = [attempt.risk for attempt in attempts(pile)]
    assert len(risks) > 1 and sum(risks) < 0.1


def test_a_sheet_that_is_out_is_no_part_of_the_audit(pile, tmp_path):
    while pile.status().n_reviewed < 60:
        batch = pile.next(20)
        pile.record(batch.ids, [TRUTH[id] for id in batch.ids])
    pile.sheet(tmp_path / "out.csv", 10)
    out = set(pd.read_csv(tmp_path / "out.csv", dtype=str).id)
    while not out & set((batch := pile.next(20)).ids):
        pile.record(batch.ids, [TRUTH[id] for id in batch.ids])
    status = pile.status()
    assert set(batch.ids) == out and not any(batch.audits) and any(batch.suggestions)
    assert status.n_filed > 500 and not status.done and status.work_left == len(out)
    work_through(pile, TRUTH)
    assert pile.status().done


def test_sheets_that_are_all_out_at_once_share_no_document(pile, tmp_path):
    names = [tmp_path / f"{k}.csv" for k in range(5)]
    assert sum(pile.sheet(name, 100) for name in names) == 500
    assert len({id for name in names for id in pd.read_csv(name).id}) == 500


def test_a_verdict_that_is_taken_back_is_asked_for_again(pile):
    pile.next(20)
    queue, at = ReviewQueue(pile.folder), Seat("a tab", "a reviewer")
    card = queue.next(at)
    queue.record(Judgement(card["id"], [1], "", False, None, 0, card["codebook"]), at)
    work_through(pile, TRUTH)
    queue.undo(at)
    assert not pile.status().done and pile.next(5).ids == [card["id"]]


def on_the_page(project, id, names, who, note="", card=None):
    queue, at = ReviewQueue(project.folder), Seat("a tab", who)
    card, numbers = card or queue.opened(id, at), list(queue.store.book.numbered(names))
    seen = card["shown"], card["replaces"], card["codebook"]
    return queue.record(Judgement(id, numbers, note, False, *seen), at)


def test_a_correction_that_is_taken_back_earns_no_credit(pile):
    work_through(pile, TRUTH)
    before, filed = pile.status().certified_error, pile.table().query("source == 'model'").id
    on_the_page(pile, filed.iloc[0], [LABELS[-1]], "A")
    assert pile.status().certified_error < before
    ReviewQueue(pile.folder).undo(Seat("a tab", "A"))
    assert pile.status().certified_error == before


def test_undoing_a_correction_of_a_copy_erases_no_verdict(pile):
    pile.add(["the same"] * 2, ["a", "b"]), pile.record(["a"], [["login"]])
    on_the_page(pile, "b", ["refund"], "A"), ReviewQueue(pile.folder).undo(Seat("a tab", "A"))
    assert set(pile.table().source[-2:]) == {"person"}


def test_the_page_stores_a_whole_card_whatever_has_happened_since(pile):
    id, store = DOCUMENTS.ids[0], pile._store
    on_the_page(pile, id, ["login"], "A", note="odd"), on_the_page(pile, id, ["login"], "A")
    assert store.documents.find(id).verdict.note == ""
    card = ReviewQueue(pile.folder).opened(id, Seat("another tab", "B"))
    on_the_page(pile, id, ["refund"], "A")
    assert on_the_page(pile, id, ["login"], "B", card=card)["conflict"]
    assert "B" in set(pile.disagreements().who)
    pile.add_labels(["new"])
    card = ReviewQueue(pile.folder).opened(id, Seat("a tab", "A"))
    store.queue.add([store.documents.find(id)], Request.LATE_LABEL)
    on_the_page(pile, id, ["new"], "A", card=card)
    assert pile.table().labels[0] == ["new"]


def test_a_hasty_audit_fails_and_the_next_gets_less_of_the_risk(tmp_path, monkeypatch):
    # With this seed the pile is frozen after 80 examples, which is far too soon.
    pile = Project.create(tmp_path, LABELS, pile=True, model=LinearText(), random_state=4)
    pile.add(DOCUMENTS.texts, DOCUMENTS.ids)
    monkeypatch.setattr(planning, "_CAUTION", Doubts(0.05, 0.05))
    monkeypatch.setattr(planning, "_INEXPERIENCE", 0)
    monkeypatch.setattr("conformal_text._pile.audit_phase._SLACK", 0)
    monkeypatch.setattr("conformal_text._pile.audit_phase._PATIENCE", 0.5)
    monkeypatch.setattr(planning, "_AFTER_FAILURE", 20)
    work_through(pile, TRUTH)
    first, second, *_ = attempts(pile)
    assert not first.has_reached(pile._store.terms.limits) and second.risk < first.risk / 4
    assert finished(pile, TRUTH)["table_recall"] >= 0.95
    assert "attempt 2" in " ".join(pile.certificate().split())


@pytest.mark.parametrize("n", [1, 7, 45])
def test_a_tiny_pile_is_simply_labelled(tmp_path, n):
    project = Project.create(tmp_path, LABELS, pile=True, model=LinearText())
    project.add(DOCUMENTS.texts[:n], DOCUMENTS.ids[:n])
    work_through(project, TRUTH)
    assert project.status().done and "documents were coded" in project.certificate()


def test_a_pile_by_sheets(desk):
    write_csv("pile.csv", DOCUMENTS, labelled=False)
    pd.DataFrame({"label": LABELS}).to_csv("codebook.csv", index=False)
    run("project init p --labels codebook.csv --pile --model linear"), run("project add p pile.csv")
    while "Nothing waits" not in run("project sheet p -o sheet.csv").stderr:
        sheet = pd.read_csv("sheet.csv")
        verdicts = {sheet.columns[6]: ["; ".join(TRUTH[id]) for id in sheet.id]}
        sheet.assign(**verdicts).to_csv("sheet.csv", index=False)
        run("project record p sheet.csv")
    assert rows_of("project status p --json")[0]["unopened"] > 0.4
    assert "What was found" in run("project certificate p -o page.html").stdout
    assert len(rows_of("project counts p --json")[0]) == len(LABELS)


def test_parents_cost_no_reading_and_the_model_gives_no_bare_one(tmp_path):
    """A word gives the parent away, and in four texts of ten nothing tells the child."""
    rng, parent_of = np.random.default_rng(0), {f"{a}{b}": a for a in "xyz" for b in "123"}
    labels = [[name] for name in rng.choice(list(parent_of), 600).tolist()]
    texts = [
        f"group{name[0]} {f'cue{name}' * (rng.random() < 0.6)} w{rng.integers(10**6)}"
        for (name,) in labels
    ]
    nested = pd.DataFrame({"label": list(parent_of), "parent": list(parent_of.values())})
    readings = []
    for kind, codebook in {"flat": list(parent_of), "nested": nested}.items():
        project, truth = new_pile(
            tmp_path / kind, Documents(texts, labels), codebook, LinearText(), 0, 0.15
        )
        readings.append(work_through(project, truth, 100))
    assert readings[1] <= 1.05 * readings[0] < 600
    assert all(set(own) & parent_of.keys() for own in project.table().labels if own)


@pytest.mark.parametrize("skips", [False, True])
def test_an_audit_that_began_too_soon_mends_the_hardest_answers(tmp_path, monkeypatch, skips):
    monkeypatch.setattr(planning, "_CAUTION", Doubts(0.5, 0.1))
    monkeypatch.setattr(planning, "_INEXPERIENCE", 0)
    monkeypatch.setattr(audit_phase, "_SLACK", 1000)  # so that it is never given up

    def work(folder, skips):
        project, truth = new_pile(folder, DOCUMENTS, LABELS, LinearText(), 0, 0.03)
        until_the_audit(project, truth)
        store, picked = project._store, set()
        for _ in range(300):
            attempt = attempts(project)[-1]
            wanted = {store.documents.get(number).id for number in attempt.progress.to_mend}
            if not (batch := project.next(10)):
                break
            assert all(batch.audits) and not any(batch.suggestions)
            is_skipped = [skips and id in wanted and id not in picked for id in batch.ids]
            picked |= wanted & set(batch.ids)
            pairs = zip(batch.ids, is_skipped, strict=True)
            project.record(batch.ids, [None if skipped else truth[id] for id, skipped in pairs])
        return project, truth, picked

    project, truth, picked = work(tmp_path / "mended", skips)
    status, found, (attempt,) = project.status(), finished(project, truth), attempts(project)
    assert status.done and len(picked) > 10
    assert found["table_error"] <= status.certified_error <= 0.03
    assert found["table_recall"] >= status.certified_recall >= 0.97
    n_read = status.n_readings - attempt.labelled
    assert n_read > attempt.progress.readings, "the picked answers are no draws"
    monkeypatch.setattr(planning, "_MOST_TO_MEND", 0)
    plain, _, picked = work(tmp_path / "drawn", skips=False)
    assert not picked and plain.status().n_readings > status.n_readings
