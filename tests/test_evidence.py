"""Models that know more than the examples: descriptions, a language model's answers, one's own."""

import numpy as np
import pandas as pd
import pytest
from conftest import rows_of, run

from conformal_text import (
    Advised,
    ConformalTextClassifier,
    ConformalWarning,
    DescribedText,
    LinearText,
    Project,
    load,
    with_answers,
)
from scripts.make_fixtures import tiny_encoder


def answers(documents, seed):
    """Right nine times in ten."""
    rng = np.random.default_rng(seed)
    return ["; ".join(row) if rng.random() < 0.9 else "login" for row in documents.labels]


def test_good_answers_help_and_useless_ones_do_no_harm(train, test):
    def accuracy(first, second):
        model = ConformalTextClassifier(Advised(LinearText(max_features=60)), random_state=0)
        model.fit(with_answers(train.texts, first), train.labels)
        return model.score(with_answers(test.texts, second), test.labels)

    alone = ConformalTextClassifier(LinearText(max_features=60), random_state=0)
    alone = alone.fit(train.texts, train.labels).score(test.texts, test.labels)
    assert accuracy(answers(train, 0), answers(test, 1)) > max(alone, 0.85)
    assert accuracy(answers(train, 0)[::-1], answers(test, 1)[::-1]) > alone - 0.03


def test_answers_by_command_line_with_slips_and_inventions(desk, train, test):
    for name, part in (("known.csv", train), ("new.csv", test)):
        frame = pd.DataFrame({"text": part.texts, "a": answers(part, 0), "b": answers(part, 1)})
        frame.loc[:20, "a"] = "refnud; weather"
        known = {"labels": list(map(";".join, part.labels))} if part is train else {}
        frame.assign(**known).to_csv(name, index=False)
    with pytest.warns(ConformalWarning) as caught:
        run("train known.csv --answers a,b -o advised.ctm --seed 0")
    said = " ".join(str(warning.message) for warning in caught)
    assert "'refnud' as 'refund'" in said and "'weather'" in said
    rows = rows_of("predict advised.ctm new.csv --triage --format jsonl")
    texts = with_answers(frame.text, frame.a, frame.b)
    with pytest.warns(ConformalWarning):
        assert [row["filed"] for row in rows] == list(load("advised.ctm").triage(texts).filed)
    with pytest.raises(ValueError, match="with_answers"):
        load("advised.ctm").predict(test.texts)


def test_described_text_is_saved_whole_and_ignores_the_batch(train, test, tmp_path):
    meanings = dict.fromkeys(set().union(*train.labels), "") | {"weather": "rain and snow"}
    model = DescribedText(tiny_encoder(tmp_path / "encoder"))
    classifier = ConformalTextClassifier(model, taxonomy=meanings, random_state=0)
    classifier.fit(train.texts[:400], train.labels[:400]).save(tmp_path / "model.ctm")
    assert "weather" in classifier.classes_ and classifier.score(test.texts, test.labels) > 0.6
    (tmp_path / "encoder").rename(tmp_path / "elsewhere")
    alone = [load(tmp_path / "model.ctm").predict_proba([text])[0] for text in test.texts[:3]]
    assert np.allclose(alone, classifier.predict_proba(test.texts)[:3], atol=1e-3)


class Keywords:
    def train(self, texts, labels, descriptions):
        self.words = {name: set(text.split()) for name, text in descriptions.items()}

    def suggest(self, texts):
        return [
            {name: 0.9 for name, words in self.words.items() if words & set(text.split())}
            for text in texts
        ]


def test_a_users_model_sees_the_descriptions_in_a_project(tmp_path):
    labels = {"timing": "late early", "price": "fare"}
    project = Project.create(tmp_path, labels, pile=True, model=Keywords(), random_state=0)
    texts = [f"{word} on route {i}" for i in range(200) for word in ("late", "fare")]
    truth = {text: ["price" if "fare" in text else "timing"] for text in texts}
    project.add(texts, texts)
    while batch := project.next(20):
        project.record(batch.ids, [truth[id] for id in batch.ids])
    table = project.table()
    assert dict(zip(table.id, table.labels, strict=True)) == truth
    assert (table.source == "model").mean() > 0.5


def test_a_users_model_with_bad_scores_is_named(train):
    class Loud:
        def suggest(self, texts):
            return [{"login": 7} for _ in texts]

    with pytest.raises(ValueError, match=r"Loud\.suggest gave 'login' the score 7"):
        ConformalTextClassifier(Loud()).fit(train.texts, train.labels)
