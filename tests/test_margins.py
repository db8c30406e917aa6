"""A pile whose goal is the shares."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.working import work_through
from conformal_text import LinearText, Project, generate_documents
from conformal_text._sheets.sheet import VERDICT

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
POOL = generate_documents(3000, random_state=3)
TRUTH = dict(zip(POOL.ids, POOL.labels, strict=True))
LABELS = sorted(set().union(*POOL.labels))


def new_pile(folder, n=1500, labels=LABELS, **more):
    terms = {"margin": 0.03, "random_state": 0, "model": LinearText(max_features=500)} | more
    project = Project.create(folder / "p", labels, pile=True, **terms)
    project.add(POOL.texts[:n], POOL.ids[:n])
    return project


def errors_of(project):
    truth = [TRUTH[id] for id in project.table().id]
    shares = project.shares()
    return (shares.share - [np.mean([one in own for own in truth]) for one in shares.label]).abs()


def test_the_cards_are_blind_and_the_work_ends_at_the_margin(tmp_path):
    project = new_pile(tmp_path)
    assert project.status().margin is None and project.shares().share.isna().all()
    while batch := project.next(50):
        assert all(batch.audits) and not any(batch.suggestions)
        project.record(batch.ids, [TRUTH[id] for id in batch.ids])
    status, counts = project.status(), project.counts()
    assert status.done and status.margin <= 0.03 and status.n_readings < 400
    reach = np.maximum(counts.high / 1500 - counts.share, counts.share - counts.low / 1500).max()
    assert reach == pytest.approx(status.margin, abs=0.001) and errors_of(project).max() < 0.04
    assert status.n_filed == 1500 - status.n_reviewed and status.certified_error is None
    assert "an estimated" in str(status) and "ertifi" not in str(status)
    with pytest.raises(ValueError, match="the goal is the shares"):
        project.certificate()


def test_the_quality_of_the_unread_rows_is_estimated_well(tmp_path):
    project = new_pile(tmp_path, margin=0.02)
    work_through(project, TRUTH, 100)
    unread = project.table().query("source == 'model'")
    wrong = sum(len(set(row.labels) - set(TRUTH[row.id])) for row in unread.itertuples())
    said = float(str(project.status()).split("an estimated ")[1].split("%")[0]) / 100
    assert said == pytest.approx(wrong / unread.labels.str.len().sum(), abs=0.03)


def test_a_small_pile_is_read_whole(tmp_path):
    project = new_pile(tmp_path, n=80, margin=0.02)
    assert work_through(project, TRUTH) == 80 and project.status().margin == 0
    assert errors_of(project).max() < 1e-9


def test_stopping_early_states_the_margin_and_the_work_can_go_on(tmp_path):
    project = new_pile(tmp_path, margin=0.01)
    with pytest.raises(ValueError, match="no model yet"):
        project.finish()
    work_through(project, TRUTH, most=100), project.next(20), project.finish()
    status = project.status()
    assert status.done and status.margin > 0.01 and "more than your goal" in status.terms
    project.set_limits(margin=0.01)
    assert project.next(5) and project.status().work_left > 100


def test_the_work_cannot_stop_while_an_early_card_is_skipped(tmp_path):
    project = new_pile(tmp_path)
    hard = project.next(3).ids[-1]
    while (ids := project.next(50).ids) != [hard]:
        project.record(ids, [None if id == hard else TRUTH[id] for id in ids])
    with pytest.raises(ValueError, match="any that were skipped"):
        project.finish()


def test_corrections_after_the_end_move_the_margin(tmp_path):
    project = new_pile(tmp_path)
    work_through(project, TRUTH, 100)
    ids = project.table().query("source == 'person'").id[:40]
    project.record(ids, [["login"]] * 40)
    assert project.status().margin > 0.04 and "more than your goal" in project.status().terms


def test_either_goal_can_follow_the_other(tmp_path):
    project = new_pile(tmp_path)
    work_through(project, TRUTH, 100)
    before = project.shares()
    project.set_limits(0.1, 0.9)
    assert not project.status().done and project.shares().equals(before)
    work_through(project, TRUTH, 100)
    assert project.status().promise == "certified"
    project.set_limits(margin=0.04)
    status = project.status()
    assert status.done and status.margin <= 0.04 and status.promise == "certified"
    project.set_limits(margin=0.01)
    further = work_through(project, TRUTH, 100)
    assert project.status().margin <= 0.01 and errors_of(project).max() < 0.015
    assert further < 0.7 * work_through(new_pile(tmp_path / "anew", margin=0.01), TRUTH, 100)


def test_rows_that_someone_looked_for_do_not_move_the_estimate(tmp_path):
    project = new_pile(tmp_path)
    work_through(project, TRUTH, 100)
    before, table = project.shares().set_index("label").share, project.table()
    found = [id for id in table.id[table.source == "model"] if "refund" in TRUTH[id]][:150]
    project.record(found, [TRUTH[id] for id in found])
    assert project.shares().set_index("label").share.refund == pytest.approx(
        before.refund, abs=0.003
    )


def test_a_skipped_card_holds_up_the_end_and_no_more_is_read_for_it(tmp_path):
    plain = work_through(new_pile(tmp_path / "plain"), TRUTH, 50)
    project = new_pile(tmp_path)
    hard = project.next(15).ids[-1]
    while (ids := project.next(50).ids) != [hard]:
        project.record(ids, [None if id == hard else TRUTH[id] for id in ids])
    assert not project.status().done and project.status().n_readings < 1.2 * plain
    work_through(project, TRUTH)
    assert project.status().margin <= 0.03


def test_a_second_file_and_an_erasure_need_few_further_readings(tmp_path):
    project = new_pile(tmp_path)
    first = work_through(project, TRUTH, 100)
    project.add(POOL.texts[1500:2000], POOL.ids[1500:2000]), project.remove(POOL.ids[:50])
    assert work_through(project, TRUTH, 100) < 0.6 * first
    assert project.status().margin <= 0.03 and errors_of(project).max() < 0.04


def test_a_late_label_leaves_the_other_shares_standing(tmp_path):
    project = new_pile(tmp_path, labels=[name for name in LABELS if name != "refund"])
    work_through(project, TRUTH, 100)
    before = project.shares().share
    project.add_labels(["refund"])
    *others, late = project.shares().share
    assert np.isnan(late) and np.allclose(others, before, atol=0.01)
    assert all(question == ["refund"] for question in project.next(20).questions)
    work_through(project, TRUTH, 100)
    assert project.status().margin <= 0.03 and errors_of(project).max() < 0.04


def test_a_few_sheets_reach_the_margin(tmp_path):
    project, n_sheets = new_pile(tmp_path), 0
    while project.sheet(path := tmp_path / f"{n_sheets}.csv"):
        sheet, n_sheets = pd.read_csv(path, dtype=str, keep_default_na=False), n_sheets + 1
        sheet[VERDICT] = ["; ".join(TRUTH[id]) or "none" for id in sheet.id]
        sheet.to_csv(path, index=False), project.record_sheet(path)
    assert project.status().margin <= 0.03 and n_sheets <= 4


@pytest.mark.parametrize("margin", [0.05, None])
def test_a_text_that_was_settled_last_year_gets_those_labels_from_the_model(tmp_path, margin):
    """Last year's coder gave labels that no word explains, so no model could guess them."""
    rng, names = np.random.default_rng(0), ["a", "b", "c"]
    texts = [f"answer {rng.integers(10**9)}" for _ in range(600)]
    truth = {str(i): [names[rng.integers(3)]] for i in range(600)}
    last = Project.create(tmp_path / "last", names, pile=True)
    last.add(texts, list(truth), list(truth.values()))
    terms = {"pile": True, "margin": margin, "model": LinearText(), "random_state": 0}
    project = Project.create(tmp_path / "now", learn_from=last, **terms)
    project.add(texts, list(truth))
    batch = project.next(20)
    assert all(batch.audits) and not any(batch.suggestions)
    assert 20 <= work_through(project, truth) < 150
    table = project.table()
    assert list(table.labels) == list(truth.values()) and sum(table.source == "model") > 450


def test_last_years_lessons_save_readings(tmp_path):
    last = Project.create(tmp_path / "last", LABELS, pile=True, model=LinearText())
    last.add(POOL.texts[2000:], labels=POOL.labels[2000:])
    taught = work_through(new_pile(tmp_path / "a", learn_from=last), TRUTH, 100)
    assert taught < work_through(new_pile(tmp_path / "b"), TRUTH, 100)


def test_the_models_own_table_never_comes_back_as_verdicts(tmp_path):
    project = new_pile(tmp_path, margin=0.05)
    work_through(project, TRUTH, 100)
    table, n_reviewed = project.table(), project.status().n_reviewed
    project.set_limits(margin=0.01), project.add(table.text, table.id, table.labels)
    assert project.status().n_reviewed == n_reviewed


@pytest.mark.parametrize("terms", [{"margin": 2, "pile": True}, {"margin": 0.02}])
def test_a_margin_in_points_or_for_a_stream_is_refused(tmp_path, terms):
    with pytest.raises(ValueError, match="margin"):
        Project.create(tmp_path / "p", LABELS, **terms)
    assert not (tmp_path / "p").exists()
