"""Default classifiers, shared by the sections that study them."""

from functools import cache
from typing import Any

import numpy as np

from benchmarks.corpora import corpus
from conformal_text import ConformalTextClassifier, Documents
from conformal_text._engine import deciding
from conformal_text._engine.answers import Answers
from conformal_text._engine.corpus import checked_corpus
from conformal_text._engine.splitting import split
from conformal_text._estimators.criteria import forced_criteria
from conformal_text._guarantees.label_routing import LabelPromise
from conformal_text._guarantees.recall import RecallPromise
from conformal_text._guarantees.routing import DocumentPromise
from conformal_text._guarantees.triage import TriagePromise
from conformal_text._models.base import generator


@cache
def default(name: str, seed: int, mondrian: str | None = None) -> ConformalTextClassifier:
    train, _ = corpus(name)
    classifier = ConformalTextClassifier(random_state=seed, mondrian=mondrian)
    return classifier.fit(train.texts, train.labels)


@cache
def parts(name: str, seed: int) -> tuple[Documents, Documents]:
    """The proper-training and calibration parts that a classifier with this seed uses."""
    train, _ = corpus(name)
    found = split(checked_corpus(train.texts, train.labels).repeats.units, 0.3, generator(seed))
    return train[found.training], train[found.calibration]


def asked(classifier: ConformalTextClassifier, texts: list[str]) -> Answers:
    return Answers(classifier.engine_, classifier.input_.read(texts))


def document_figures(answers: Answers, labels: Any, max_error: float) -> dict[str, float]:
    """The share of documents accepted at 90% confidence, and their error."""
    accepted = deciding.route(answers, DocumentPromise(max_error)).accepted
    wrong = answers.truth(labels).differs_from(answers.scorer.predicted)
    return {
        "accepted": accepted.mean(),
        "accepted_error": wrong[accepted].sum() / max(accepted.sum(), 1),
    }


def list_figures(applied: list[Any], labels: Any) -> dict[str, float]:
    """The share of true labels that are applied, and the error among those applied."""
    right = [name in true for row, true in zip(applied, labels, strict=True) for name in row]
    return {
        "applied": sum(right) / sum(map(len, labels)),
        "error": right.count(False) / max(len(right), 1),
    }


def label_figures(
    answers: Answers, labels: Any, max_error: float, min_recall: float = 0.95
) -> dict[str, float]:
    """What `route_labels` does at 90% confidence."""
    found = deciding.route_labels(answers, LabelPromise(max_error), RecallPromise(min_recall))
    rows = zip(found.applied, found.to_check, labels, strict=True)
    return list_figures(found.applied, labels) | {
        "to_check": np.mean([len(row) for row in found.to_check]),
        "recall": np.mean([len(set(true) & {*a, *c}) / len(true) for a, c, true in rows if true]),
    }


def table_figures(filed: Any, guesses: list[Any], labels: Any) -> dict[str, float]:
    """The finished table, counted plainly, if people label the rest rightly."""
    rows = [(set(g if f else t), set(t)) for f, g, t in zip(filed, guesses, labels, strict=True)]
    wrong = sum(len(given - true) for given, true in rows)
    n_filed = sum(len(guess) for f, guess in zip(filed, guesses, strict=True) if f)
    return {
        "unopened": np.mean(filed),
        "table_error": wrong / sum(len(given) for given, _ in rows),
        "filed_error": wrong / max(n_filed, 1),
        "table_recall": np.mean([len(given & true) / len(true) for given, true in rows if true]),
    }


def triage_figures(answers: Answers, labels: Any, *levels: Any) -> dict[str, float]:
    """What `triage` does at 90% confidence."""
    found = deciding.triage(answers, TriagePromise(*levels))
    return table_figures(found.filed, found.labels, labels)


def judge(classifier: ConformalTextClassifier, test: Documents) -> dict[str, Any]:
    """Accuracy, F1, sets at two levels, and routing at 2% error and 90% confidence."""
    answers = asked(classifier, test.texts)
    truth = answers.truth(test.labels)
    found = forced_criteria(truth.labels, answers.scorer.predicted, truth.foreign)
    for level in (0.01, 0.05):
        sets = answers.sets(level)
        found[f"N@{level}"], found[f"truncated@{level}"] = sets.sizes.mean(), sets.truncated.mean()
        found[f"error@{level}"] = 1 - sets.contains(test.labels).mean()
    return found | document_figures(answers, test.labels, 0.02)


def means(runs: list[dict[str, float]]) -> dict[str, float]:
    return {key: float(np.mean([run[key] for run in runs])) for key in runs[0]}
