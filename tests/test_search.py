"""Every answer of the search equals brute force over all label-sets."""

import itertools
import warnings

import numpy as np
import pytest

from conformal_text import (
    ECOCMeasure,
    LabelSetPredictor,
    LikelihoodMeasure,
    MahalanobisMeasure,
    Measure,
    PowerMeasure,
)
from conformal_text._base.kernels import as_python
from conformal_text._theory import search
from conformal_text._theory.codes import random_code
from conformal_text._theory.queries import Enumeration

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")


class Additive(Measure):
    def label_costs(self, probabilities):
        return 1 - probabilities, 2 * probabilities


class Worst(Measure):
    def score(self, probabilities, label_sets):
        return np.abs(label_sets - probabilities).max(axis=1)


MEASURES = {
    "likelihood": LikelihoodMeasure(),
    "mahalanobis": MahalanobisMeasure(),
    "power a": PowerMeasure(1, 0),
    "power d": PowerMeasure(4, 1),
    "own costs": Additive(),
    "own score": Worst(),
} | {
    f"{design} {decoding}": ECOCMeasure(decoding)
    for design in ("xor", "or", "table")
    for decoding in ("hamming", "weighted", "soft")
}


def random_case(name, seed):
    """A calibrated predictor, its calibration data and new probabilities, often awkward ones."""
    rng = np.random.default_rng([seed, len(name)])
    n_labels, measure = int(rng.integers(1, 8)), MEASURES[name]
    labels = rng.random((170, n_labels)) < rng.uniform(0.05, 0.6, n_labels)
    words = labels
    if isinstance(measure, ECOCMeasure):
        code = random_code(name.split()[0], int(rng.choice([0, 5, 70])), labels, rng)
        measure, words = ECOCMeasure(measure.decoding, code=code), code.words(labels)
    logits = (4 * words - 2 + rng.normal(0, 2, words.shape)) * [1, 1, 30, 1][seed % 4]
    p = 1 / (1 + np.exp(-logits))
    p = [p, np.round(p * 4) / 4, p, np.round(p)][seed % 4]  # plain, tied, saturated, 0 or 1
    predictor = LabelSetPredictor(
        measure,
        max_labels=[None, 2, None][seed % 3],
        allow_empty=bool(rng.integers(2)),
        mondrian=[None, "cardinality"][rng.integers(2)],
        smoothed=seed % 5 == 0,
        random_state=0,
    )
    predictor.fit(p[:60], labels[:60]).calibrate(p[60:160], labels[60:160])
    return predictor, (p[60:160], labels[60:160]), p[160:], labels[160:]


def brute_force(predictor, calibration, new):
    """All label-sets, and their scores and p-values by counting."""
    every = np.array(list(itertools.product([False, True], repeat=len(predictor.classes_))))
    classes, tau = predictor.engine_.space.size_classes, predictor._ask(new).batch.tau

    def score(p, rows):
        return predictor.measure_.score(p, rows) + predictor.engine_.space.barred[rows.sum(axis=1)]

    known = score(*calibration)
    scores = np.array([score(np.tile(row, (len(every), 1)), every) for row in new])
    peers = classes[every.sum(axis=1), None] == classes[calibration[1].sum(axis=1)]
    above = ((known > scores[..., None]) & peers).sum(axis=2)
    tied = ((known == scores[..., None]) & peers).sum(axis=2)
    return every, scores, (above + tau[:, None] * (tied + 1)) / (peers.sum(axis=1) + 1)


@pytest.mark.parametrize("name", MEASURES)
def test_every_answer_equals_brute_force(name):
    for seed in range(24):
        predictor, calibration, new, truth = random_case(name, seed)
        every, scores, p = brute_force(predictor, calibration, new)
        place = {tuple(np.flatnonzero(row)): k for k, row in enumerate(every)}
        true, docs = [place[tuple(np.flatnonzero(row))] for row in truth], np.arange(len(new))
        assert np.array_equal(predictor.p_values(new, truth), p[docs, true])

        forced = predictor.predict_forced(new)
        best = [place[tuple(labels)] for labels in forced.labels]
        assert np.array_equal(scores[docs, best], scores.min(axis=1))
        assert np.array_equal(forced.credibility, p[docs, best])
        rivals = np.where(np.arange(len(every)) == np.array(best)[:, None], 0, p)
        assert np.allclose(forced.confidence, 1 - rivals.max(axis=1))

        for level in (0.005, 0.1, 0.4):
            sets, inside = predictor.predict_sets(new, level), p > level
            assert np.array_equal(sets.sizes, inside.sum(axis=1)) and not sets.truncated.any()
            assert np.array_equal(sets.contains(truth), inside[docs, true])
            for i, (members, top) in enumerate(zip(sets, sets.top(2), strict=True)):
                found = {place[tuple(labels)]: value for labels, value in members}
                assert found == {k: p[i, k] for k in np.flatnonzero(inside[i])}
                assert [value for _, value in members] == sorted(found.values(), reverse=True)
                assert [value for _, value in top] == [value for _, value in members[:2]]
                rows = every[inside[i]]
                assert sets.possible[i] == np.flatnonzero(rows.any(axis=0)).tolist()
                assert sets.certain[i] == np.flatnonzero(rows.all(axis=0) & rows.any()).tolist()
            assert sets[-1] == members

        if seed < 8:
            candidates = p * (predictor.engine_.space.barred[every.sum(axis=1)] == 0)
            evaluation = predictor.evaluate(new, truth, 0.1)
            assert evaluation["S"] == pytest.approx(candidates.sum(axis=1).mean())
            assert evaluation["OF"] == pytest.approx(
                evaluation["S"] - candidates[docs, true].mean()
            )


@pytest.mark.parametrize("name", [name for name in MEASURES if name != "own score"])
def test_a_small_budget_errs_on_the_safe_side(name):
    cut = 0
    for seed in range(12):
        predictor, _, new, _ = random_case(name, seed)
        search = predictor.measure_.searcher(
            predictor.input_.read(new).outputs, predictor.engine_.space.barred
        )
        plain = Enumeration(search.of, len(new), predictor.engine_.space.barred)
        limits = np.repeat(plain.best(20)[0][:, -1:], search.n_labels + 1, axis=1)
        exact, bounds = plain.count(limits)[0], np.array(plain.label_bounds(limits))
        for budget in (0, 3, 15):
            counts, truncated = search.count(limits, budget)
            assert np.all(np.where(truncated, counts <= exact, counts == exact))
            assert np.all(np.array(search.label_bounds(limits, budget)) >= bounds)
            cut += truncated.sum()
        # Enough for each witness, but the first scan gets a hundredth and is mostly cut short.
        if name in ("power a", "likelihood", "own costs"):
            assert np.array_equal(search.label_bounds(limits, 700), bounds)
    assert cut > 0


def test_a_huge_set_is_truncated_and_says_so():
    rng = np.random.default_rng(0)
    p = np.hstack([np.tile([1.0, 0.0], (400, 1)), rng.uniform(0.3, 0.7, (400, 40))])
    labels = rng.random(p.shape) < p
    predictor = LabelSetPredictor().fit(p[:200], labels[:200]).calibrate(p[200:], labels[200:])
    sets = predictor.predict_sets(p[:2])
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert sets.truncated.all() and np.all(sets.sizes > 10_000)
    assert "predict_labels" in str(caught[0].message)
    assert len(sets[0]) == 1000 and sets[0][0][0] == predictor.predict_forced(p[:1]).labels[0]
    assert set(sets.possible[0]) >= {0, *range(2, 42)} and set(sets.certain[0]) <= {0}


@pytest.mark.parametrize("steps", [2, 300])  # too few for most scans, and enough for most
@pytest.mark.parametrize("name", ["likelihood", "power d", "table soft", "xor weighted"])
def test_the_uncompiled_search_gives_the_same_answers(name, steps, monkeypatch):
    def answers(predictor, new):
        sets, forced = predictor.predict_sets(new, 0.1), predictor.predict_forced(new)
        return list(sets), sets.possible, forced.labels, forced.confidence.tolist()

    cases = [random_case(name, seed)[::2] for seed in range(6)]
    compiled = [answers(predictor, new[:2]) for predictor, new in cases]
    monkeypatch.setattr(search, "_FEW_STEPS", steps)
    with as_python():
        assert [answers(predictor, new[:2]) for predictor, new in cases] == compiled
