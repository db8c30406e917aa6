"""Shortlists and taxonomies, through the public classifier."""

import itertools

import numpy as np
import pandas as pd
import pytest
from conftest import rows_of, run
from scipy import sparse

from conformal_text import (
    ConformalTextClassifier,
    ConformalWarning,
    DescribedText,
    Documents,
    LabelSetPredictor,
    LinearText,
    MahalanobisMeasure,
    Measure,
    TextCNN,
    generate_documents,
    load,
)
from conformal_text._models import linear
from scripts.make_fixtures import tiny_encoder

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
WORDS = np.array(
    ["".join(w) for w in np.random.default_rng(0).choice(list("abcdefghijklmnop"), (5000, 7))]
)
TREE = pd.DataFrame(
    {
        "label": [f"c{j}" for j in range(2500)],
        "parent": [f"p{j // 50}" for j in range(2500)],
        "description": WORDS[:2500],
    }
)
PARENTS = {
    "billing": "money",
    "refund": "money",
    "money": "business",
    "cancel": "business",
    "login": "account",
}
SMALL = pd.DataFrame(
    {"label": list(PARENTS), "parent": list(PARENTS.values()), "description": "about it"}
)


def catalogue(n, seed):
    """Two of 2,500 labels each. A label's word is there 9 times in 10; its parent's always."""
    rng, texts, labels = np.random.default_rng(seed), [], []
    for chosen in rng.integers(2500, size=(n, 2)):
        said = [
            *chosen[rng.random(2) < 0.9],
            *(2500 + chosen // 50),
            *rng.integers(2550, 5000, 6),
            rng.integers(2500),
        ]
        texts.append(" ".join(WORDS[rng.permutation(said)]))
        labels.append([f"c{j}" for j in set(chosen)])
    return Documents(texts, labels)


def closed(names, parents):
    return all(parents.get(name, name) in names for name in names)


@pytest.fixture(scope="module")
def big():
    known = catalogue(12_000, 0)
    return ConformalTextClassifier(calibration_size=2000, taxonomy=TREE, random_state=0).fit(
        known.texts, known.labels
    )


def test_the_guarantees_hold_on_shortlists(big):
    new, parents = catalogue(2000, 1), dict(zip(TREE.label, TREE.parent, strict=True))
    assert big.input_.read(new.texts[:1]).outputs.values.shape == (1, 100)
    found = big.evaluate(new.texts, new.labels, 0.4, max_error=0.05)
    by_label = found.label_routing.iloc[0]
    assert by_label.applied > 0.6 and by_label.error < 0.055 and found["ndcg@5"] > 0.85
    assert 0.36 < found.sets.error[0] < 0.44 and 0.88 < found.recall.recall[1] < 0.93

    routed = big.route_labels(new.texts, 0.05, 0.9)
    lists = [
        *routed.applied,
        *map(list.__add__, routed.applied, routed.to_check),
        *big.predict(new.texts),
        *big.predict_labels(new.texts, 0.9),
        *(
            [name for name, _ in row]
            for k in (1, 3, 100)
            for row in big.predict_top(new.texts[:300], k)
        ),
    ]
    assert all(closed(names, parents) for names in lists)
    lone_parents = [set(row) - set(map(parents.get, row)) - set(parents) for row in routed.applied]
    assert np.mean(list(map(bool, lone_parents))) > 0.05  # where the child was doubtful


def test_a_label_outside_the_shortlist_is_a_miss(big):
    texts = catalogue(1, 2).texts
    absent = big.classes_[np.argmin(big.predict_proba(texts)[0])]
    assert big.p_values(texts, [[absent]]) == big.p_values(texts, [["no such label"]])
    with pytest.warns(
        ConformalWarning, match=r"out of reach.*shortlists\. The most that can be promised is 0\.9"
    ):
        assert len(big.predict_labels(texts, 0.998)[0]) == 100
    with pytest.warns(ConformalWarning, match="out of reach.*Ask for 0"):
        big.predict_sets(texts, 0.005)


def test_a_shortlist_model_saves_and_answers_alike_in_any_batch(big, tmp_path):
    texts = catalogue(300, 3).texts
    big.save(tmp_path / "m")
    assert load(tmp_path / "m").predict_top(texts[5:6]) == big.predict_top(texts)[5:6]
    assert big.predict_top([]) == [] and len(big.predict_top([""])[0]) == 10
    (explanation,) = big.explain([f"{WORDS[7]} {WORDS[2500]} {WORDS[4000]}"])
    assert explanation["c7"][0][0] == WORDS[7]


class Spelled(Measure):
    def score(self, probabilities, label_sets):
        return np.abs(label_sets - probabilities).sum(axis=1)


@pytest.mark.parametrize("measure", [None, MahalanobisMeasure(), Spelled()], ids=str)
def test_sets_hold_exactly_the_closed_label_sets_that_pass(measure, train, test):
    model = ConformalTextClassifier(None, measure, taxonomy=SMALL, random_state=0).fit(
        train.texts[:500], train.labels[:500]
    )
    every = [
        list(names)
        for k in range(1, 11)
        for names in itertools.combinations(model.classes_, k)
        if closed(names, PARENTS)
    ]
    sets = model.predict_sets(test.texts[:5], 0.01)
    for text, members, possible in zip(test.texts, sets, sets.possible, strict=False):
        passing = itertools.compress(every, model.p_values([text] * len(every), every) > 0.01)
        assert sorted(names for names, _ in members) == sorted(passing) and closed(
            possible, PARENTS
        )
    assert sets.sizes.max() > 3


def test_rules_and_named_labels_respect_parents(train, test):
    model = ConformalTextClassifier(taxonomy=SMALL, random_state=0).fit(train.texts, train.labels)
    applied = {
        name
        for row in model.route_labels(test.texts, 0.1, review=["money"]).applied
        for name in row
    }
    assert "business" in applied and not applied & {"money", "billing", "refund"}
    assert all(
        closed(row, PARENTS)
        for row in model.predict_labels(test.texts, 0.3, per_label={"refund": 0.999})
    )


def test_the_command_line_shows_descriptions_and_names_faults(desk):
    SMALL.to_csv("tree.csv", index=False)
    run("train tickets.csv -o model.ctm --taxonomy tree.csv --calibration-size 300")
    (desk / "tree.csv").unlink()
    row = next(row for row in rows_of("predict model.ctm new.csv") if "refund" in row["labels"])
    assert "money" in row["labels"] and row["descriptions"]["refund"] == "about it"
    run("predict model.ctm new.csv -o sheet.parquet --label-error 0.05 --audit 0.1")
    assert "refund about it" in run("evaluate model.ctm test.csv").stdout
    for content, message in [
        ("refund,billing\nbilling,refund", "cycle"),
        ("money,\nrefund,mony", "line 3 has the unknown parent 'mony'"),
        ("x,y", "none of the labels"),
    ]:
        (desk / "tree.csv").write_text(f"label,parent\n{content}\n")
        assert message in run("train tickets.csv -o x.ctm --taxonomy tree.csv", 1).stderr


def test_one_held_out_slice_does_about_as_well_as_folds(monkeypatch):
    known, new = generate_documents(3000), generate_documents(1000, random_state=1)
    folds = ConformalTextClassifier(random_state=0).fit(known.texts, known.labels)
    monkeypatch.setattr(linear, "is_large", lambda _: True)
    once = ConformalTextClassifier(random_state=0).fit(known.texts, known.labels)
    assert (
        len(once.engine_.design) == 315
        and once.score(new.texts, new.labels) > folds.score(new.texts, new.labels) - 0.05
    )


def test_the_limits_on_labels(train):
    def wide(n_labels):
        return sparse.csr_matrix(
            (np.ones(300, bool), (np.arange(300), np.arange(300) % 3 * 4000)), (300, n_labels)
        )

    texts = [f"{WORDS[i % 3]} {text}" for i, text in enumerate(train.texts[:300])]
    assert (
        ConformalTextClassifier(random_state=0)
        .fit(texts, wide(100_000))
        .score(texts, wide(100_000))
        > 0.9
    )
    with pytest.raises(ValueError, match="1 to 200,000"):
        LinearText().fit(texts, wide(200_001))
    with pytest.raises(ValueError, match="Use LinearText"):
        TextCNN().fit(texts, wide(10_001))
    chances = wide(10_001).toarray() * 0.8 + 0.01
    predictor = LabelSetPredictor().fit(chances, wide(10_001)).calibrate(chances, wide(10_001))
    assert predictor.predict_top(chances[1:2], 1)[0][0][0] == 4000


@pytest.mark.parametrize("with_encoder", [False, True])
def test_a_listed_label_with_no_example_is_suggested_by_a_synonym(tmp_path, with_encoder):
    known = catalogue(4000, 1)
    listed = dict(zip(TREE.label, TREE.description, strict=True))
    listed["c9999"] = "zymurgy (craft); homebrewing"
    words = [*dict.fromkeys(WORDS.tolist()), "zymurgy", "homebrewing"]
    model = DescribedText(tiny_encoder(tmp_path, words)) if with_encoder else None
    classifier = ConformalTextClassifier(
        model, calibration_size=200, taxonomy=listed, random_state=0
    )
    classifier.fit(known.texts, known.labels).save(tmp_path / "model.ctm")
    texts = [f"{word} {WORDS[4000]} {WORDS[4001]}" for word in ("zymurgy", "homebrewing", WORDS[7])]
    found = classifier.predict_top(texts, 3)
    assert ["c9999" in dict(row) for row in found] == [True, True, False]
    assert found[0][0][1] > 0.5
    again = load(tmp_path / "model.ctm").predict_top(texts, 3)
    assert [dict(row) for row in again] == [pytest.approx(dict(row), rel=1e-4) for row in found]


def test_a_long_taxonomy_adds_no_label_to_a_small_task(train):
    listed = dict.fromkeys([*set().union(*train.labels), *TREE.label], "")
    classifier = ConformalTextClassifier(taxonomy=listed).fit(train.texts[:200], train.labels[:200])
    assert len(classifier.classes_) == 8


def test_integer_labels_stay_integers_when_the_taxonomy_adds_some(train):
    labels = [list(range(21 * i, 21 * i + 21)) for i in range(100)]
    listed = dict.fromkeys([*map(str, range(2150)), "007"], "")
    classifier = ConformalTextClassifier(taxonomy=listed).fit(train.texts[:100], labels)
    assert list(classifier.classes_) == list(range(2150))
