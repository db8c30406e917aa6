"""Quick runs of the real code on the real corpora, held against the published figures.

The results pages check `benchmarks/results.json`, which no change of code can alter. These tests
fail when the code no longer earns those figures. The margins allow for a smaller run. The longest
run only with `pytest -m slow`.
"""

import numpy as np
import pytest
from conftest import unavailable

from benchmarks import (
    catalogue,
    corpora,
    defaults,
    few_examples,
    fitted,
    margins,
    piles,
    results,
    small_data,
    unopened,
)
from conformal_text import ConformalTextClassifier, Ensemble, LinearText, TransformerText
from conformal_text._estimators.reproduce_conformal import run_once
from conformal_text._estimators.reproduce_ecoc import run_points

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")


def published(section):
    return results.read()[section]["figures"]


def need(load, *arguments):
    try:
        return load(*arguments)
    except LookupError as error:
        unavailable(str(error))


LONG = [pytest.param(name, marks=pytest.mark.slow) for name in ("R90", "GoEmotions")]


@pytest.mark.parametrize("name", ["R20", "NLU++ banking", *LONG])
def test_the_defaults(name):
    need(corpora.corpus, name)
    found, expected = defaults.one_run(name, 0), published("defaults")["corpora"][name][0]
    for key in ("accuracy", "micro_f1", "error@0.05", "error"):
        assert found[key] == pytest.approx(expected[key], abs=0.01), key
    for key in ("applied", "accepted"):
        assert found[key] == pytest.approx(expected[key], abs=0.04), key
    assert found["N@0.01"] == pytest.approx(expected["N@0.01"], rel=0.25)
    if documents := published("unopened")["corpora"].get(name):
        found = unopened.one_run(fitted.default(name, 0), corpora.corpus(name)[1])["5%"]
        assert found["unopened"] == pytest.approx(documents["5%"]["unopened"], abs=0.06)
        assert found["table_error"] <= 0.055 and found["table_recall"] >= 0.94


@pytest.mark.parametrize(
    ("way", "cv"), [("split", None), pytest.param("folds", 5, marks=pytest.mark.slow)]
)
def test_a_thousand_messages(way, cv):
    need(corpora.corpus, "NLU++ banking")
    comments = need(corpora.corpus, "GoEmotions")[1].texts[:60]
    runs, expected = [], published("small_data")[way]["0.05"]
    for seed, known, test in small_data.splits(10 if cv is None else 3):
        classifier = ConformalTextClassifier(cv=cv, random_state=seed).fit(
            known.texts, known.labels
        )
        runs.append(fitted.label_figures(fitted.asked(classifier, test.texts), test.labels, 0.05))
        if seed < 3:  # each such test has its own chance of a false alarm
            assert not classifier.check_drift(test.texts, test.labels).drifted
            assert classifier.check_drift(test.texts[:140] + comments).drifted
    found = fitted.means(runs)
    assert found["applied"] == pytest.approx(expected["applied"], abs=0.04)
    assert found["error"] <= 0.05 and found["recall"] >= 0.95


@pytest.mark.parametrize("name", ["ANES problem", "NLU++ banking"])
def test_a_pile(name):
    need(corpora.pile, name)
    found = piles.one_run(name, "LinearText", 0.05, seed=0)
    expected = next(r for r in published("piles") if r["data"] == name)
    assert found["readings"] == pytest.approx(expected["each"][0], abs=0.05)
    assert found["table_error"] <= 0.05 and found["table_recall"] >= 0.95 and found["width"] <= 1


def test_shares_within_a_margin():
    need(corpora.pile, "ANES attacks")
    try:
        found = margins.one_run("ANES attacks", advised=False, seed=0)
    except OSError as error:
        unavailable(f"The encoder cannot be downloaded: {error}")
    expected = next(r for r in published("margins") if r["data"] == "ANES attacks")
    assert found["readings"] == pytest.approx(expected["readings"], rel=0.2)


@pytest.mark.slow
def test_descriptions_with_few_examples():
    need(corpora.corpus, "NLU++ banking")
    try:
        with_none = few_examples.micro_f1("DescribedText", range(0), range(10))
    except OSError as error:
        unavailable(f"The encoder cannot be downloaded: {error}")
    expected = published("few_examples")["DescribedText"]
    assert with_none == pytest.approx(expected["none"], abs=0.01)
    found = few_examples.micro_f1("DescribedText", range(1), range(3))
    assert found == pytest.approx(expected["one fold"], abs=0.03)


@pytest.mark.parametrize("task", ["domains", "subjects"])
@pytest.mark.slow
def test_the_catalogue_on_a_sample_of_its_records(task):
    need(corpora.catalogue, "dev", task)
    found, expected = catalogue.on_a_sample(task), published("catalogue")["sample"][task]
    assert found["ndcg@5"] == pytest.approx(expected["ndcg@5"], abs=0.01)
    limits = {"domains": (0.2, 0.4), "subjects": (0.4,)}[task]  # those that apply any label
    for limit in limits:
        own, applied = found[str(limit)], expected[str(limit)]["applied"]
        assert applied > 0.05 and own["applied"] == pytest.approx(applied, rel=0.2)
        assert own["error"] <= 1.1 * limit
    unopened = expected["triage 0.2"]["unopened"]
    assert found["triage 0.2"]["unopened"] == pytest.approx(unopened, abs=0.05) and unopened > 0.1


@pytest.mark.slow
def test_the_ensemble_with_the_default_encoder():
    train, test = need(corpora.corpus, "NLU++ banking")
    try:
        TransformerText().fit(train.texts[:20], train.labels[:20])
    except (OSError, ValueError) as error:
        unavailable(f"The encoder cannot be downloaded: {error}")
    model = Ensemble([LinearText(), TransformerText(device="cpu")])
    classifier = ConformalTextClassifier(model, random_state=0).fit(train.texts, train.labels)
    found, expected = fitted.judge(classifier, test), published("models")["NLU++ banking"]
    assert found["micro_f1"] == pytest.approx(expected["Ensemble"]["micro_f1"], abs=0.01)
    assert found["micro_f1"] > expected["LinearText"]["micro_f1"] + 0.015


@pytest.mark.slow
def test_the_conformal_paper_after_a_short_training():
    train, test = need(corpora.corpus, "R20")
    found = run_once(train, test[:1000], seed=0, epochs=5)
    assert found["(d)"]["accuracy"] > published("conformal_paper")[0]["(d)"]["accuracy"] - 0.06
    assert found["(a)"]["S_excess"] > 1.5 * found["(d)"]["S_excess"]


@pytest.mark.parametrize("layout", ["grid", "venn"])
def test_the_ecoc_paper(layout):
    found, expected = run_points(layout, trials=3), published("ecoc_paper")["points"][layout]
    for decoding in found:
        assert np.allclose(found[decoding], expected[decoding][:3], atol=0.02)
