"""NLU++ banking with 5% of its rows corrupted, for 5 seeds: by adding a random label, dropping one,
swapping one, or taking another message's labels, in equal shares. `LinearText` scores every
row out of fold. cleanlab ranks the rows from the same label probabilities, by each of its three
scores and two ways of pooling labels. The figure is the share of planted errors in the top 5% of
rows."""

import itertools
from typing import Any

import numpy as np
from cleanlab.multilabel_classification.rank import get_label_quality_scores

from benchmarks.corpora import pool
from benchmarks.fitted import means
from benchmarks.sizes import repeats
from conformal_text import LinearText
from conformal_text._engine.answers import Answers
from conformal_text._engine.corpus import checked_corpus
from conformal_text._engine.engine import EngineSettings
from conformal_text._engine.splitting import fold_splits
from conformal_text._engine.training import Recipe, judged
from conformal_text._estimators.label_errors import suspect_rows
from conformal_text._guarantees.rows import joined


def corrupted(labels: list[list[str]], rng: np.random.Generator) -> tuple[list[list[str]], Any]:
    names, changed = sorted({name for row in labels for name in row}), list(labels)
    planted = rng.choice(len(labels), len(labels) // 20, replace=False)
    for i in planted:
        while set(changed[i]) == set(labels[i]):
            fewer, extra = rng.permutation(labels[i]).tolist()[1:], names[rng.integers(len(names))]
            options = [
                [*labels[i], extra],
                fewer,
                [*fewer, extra],
                labels[rng.integers(len(labels))],
            ]
            changed[i] = options[rng.integers(4)]
    return changed, planted


def _one(seed: int) -> dict[str, float]:
    documents, rng = pool("NLU++ banking"), np.random.default_rng(seed)
    labels, planted = corrupted(documents.labels, rng)
    corpus, recipe = (
        checked_corpus(documents.texts, labels),
        Recipe(LinearText(), EngineSettings(allow_empty=True)),
    )
    splits, parts, chances = (
        fold_splits(corpus.repeats.units, 5, rng, corpus.use),
        [],
        np.empty(corpus.labels.shape),
    )
    for one in splits:  # as find_label_errors does, but keeping the probabilities
        trained = recipe.learn(corpus, one.training, rng)
        parts.append(judged(trained, corpus, one.calibration))
        chances[one.calibration] = Answers(
            trained.engine, trained.inputs.read(corpus.texts_at(one.calibration))
        ).scorer.chances.values
    ranked = {
        "ours": suspect_rows(
            corpus, joined(parts), np.concatenate([one.calibration for one in splits])
        ).row
    }
    numbers = corpus.labels.tolil().rows.tolist()
    methods = "self_confidence", "normalized_margin", "confidence_weighted_entropy"
    poolings = {
        "moving average": {"method": "exponential_moving_average", "alpha": 0.8},
        "soft minimum": {"method": "softmin"},
    }
    for method, name in itertools.product(methods, poolings):
        scores = get_label_quality_scores(
            numbers, chances, method=method, aggregator_kwargs=poolings[name]
        )
        ranked[f"cleanlab, {method.replace('_', ' ')}, {name}"] = np.argsort(scores)
    return {
        name: np.isin(rows[: len(planted)], planted).sum() / len(planted)
        for name, rows in ranked.items()
    }


def run() -> Any:
    return means([_one(seed) for seed in repeats(5)])
