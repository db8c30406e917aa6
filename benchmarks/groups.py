"""One pile of each corpus is finished with a margin of 2 points, and its scores are kept. Then, 200
times, a survey of the same size is drawn from the corpus with replacement, and its sample of texts
is drawn again. The truth is the corpus's own weighted share. The concerns have their own weights
and countries. ANES has generated weights, which grow with an answer's length, and generated groups
by that length. In both, a further 12 small groups of about 50 people are made by an answer's first
letter. The coin makes four groups. In the weak case, one of those gets a third of another text's
scores, as if the model could not read its language. The regression is of the commonest label on
being in the first group, unweighted. ppi_py gets a random sample of as many documents as we have
texts, and the same scores."""

import tempfile
from dataclasses import replace
from typing import Any

import numpy as np
from ppi_py import ppi_ols_ci
from scipy import sparse
from statsmodels.regression.linear_model import OLS

from benchmarks.corpora import pile, survey
from benchmarks.margins import new_survey, read_the_cards
from benchmarks.redrawing import Redrawn
from benchmarks.sizes import sized
from conformal_text._coding.census import indicator
from conformal_text._guarantees.differences import differences, holm
from conformal_text._guarantees.groups import shares_in

CORPORA = "concerns", "ANES attacks"


def _people(name: str) -> tuple[Any, dict[str, Any]]:
    """Each answer's weight, and its group in each grouping."""
    texts, rng = pile(name)[0].texts, np.random.default_rng(0)
    lengths = np.array([len(text) for text in texts])
    weights = rng.lognormal(0, 0.4, len(texts)) * np.log(2 + lengths)
    large = np.searchsorted(np.quantile(lengths, [0.2, 0.5, 0.9]), lengths)
    if name == "concerns":
        weights = survey(name).weight.astype(float).to_numpy()
        large = np.unique(survey(name).country, return_inverse=True)[1]
    by_letter = np.lexsort((rng.random(len(texts)), [text.lower()[:1] for text in texts]))
    small = np.full(len(texts), 12)
    for k, part in enumerate(np.array_split(by_letter, 12)):
        small[part[:50]] = k
    return weights, {"overall": 0 * large, "groups": large, "small_groups": small}


def _shares(corrected: Any, group: Any, weights: Any) -> Any:
    groups = indicator(group, group.max() + 1, weights)
    return shares_in(corrected, groups, sparse.csr_matrix(weights), groups, 0.9)


def _differs(shares: Any) -> bool:
    pairs = np.triu_indices(len(shares.share), 1)
    return bool(holm(differences(shares, *pairs, 0.9).p_value.ravel(), 0.9).any())


def _regressions(arrays: Redrawn, corrected: Any, x: Any, j: int, rng: Any) -> list[Any]:
    X, design = np.column_stack([np.ones(len(x)), x]), corrected.design
    fit = OLS(corrected.values[:, j].toarray(), X).fit(
        cov_type="cluster", cov_kwds={"groups": design.text}
    )
    drawn, rest = np.split(rng.permutation(len(x)), [len(set(design.text[design.is_drawn]))])
    p = arrays.scores[:, j]
    low, high = ppi_ols_ci(X[drawn], arrays.has[drawn, j], p[drawn], X[rest], p[rest], alpha=0.1)
    return [fit.conf_int(0.1)[1], (low[1], high[1])]


def measured(corpus: Redrawn, weights: Any, groupings: dict[str, Any], n_draws: int) -> Any:
    rng, n, copies = np.random.default_rng(0), len(weights), np.bincount(corpus.text)[corpus.text]
    j, x = corpus.has.sum(axis=0).argmax(), groupings["groups"] == 0
    slope = corpus.has[x, j].mean() - corpus.has[~x, j].mean()
    covered, false_marks, slopes = {name: [] for name in groupings}, [], []
    for _ in range(n_draws):
        rows, coin = rng.integers(n, size=n), rng.integers(4, size=n)
        text = np.where(copies[rows] > 1, corpus.text[rows], n + np.arange(n))
        arrays = Redrawn(
            corpus.scores[rows], corpus.has[rows], text, np.zeros(n, bool), corpus.threshold
        )
        corrected = arrays.drawn(rng)
        for name, group in groupings.items():
            members = indicator(group, group.max() + 1, weights)
            true = members @ corpus.has / (members @ np.ones(n))[:, None]
            found = _shares(corrected, group[rows], weights[rows])
            covered[name].append(((found.low <= true + 1e-9) & (true <= found.high + 1e-9))[:12])
        weak = np.where(coin[:, None] == 0, rng.permutation(arrays.scores) / 3, arrays.scores)
        both = corrected, replace(arrays, scores=weak).drawn(rng)
        false_marks.append([_differs(_shares(one, coin, weights[rows])) for one in both])
        slopes.append(_regressions(arrays, corrected, x[rows], j, rng))
    low, high = np.moveaxis(np.array(slopes), 2, 0)
    by_cell = {name: np.mean(own, axis=0) for name, own in covered.items()}
    return {
        "covered": {name: own.mean() for name, own in by_cell.items()},
        "worst": {name: own.min() for name, own in by_cell.items()},
        "false_marks": dict(zip(["coin", "weak"], np.mean(false_marks, axis=0), strict=True)),
        "slope_covered": np.mean((low <= slope) & (slope <= high), axis=0),
        "slope_width": np.mean(high - low, axis=0),
    }


def run() -> Any:
    found = {}
    for name in sized(CORPORA, CORPORA[1:]):  # the first few concerns are from one country
        with tempfile.TemporaryDirectory() as folder:
            project, truth = new_survey(folder, name, seed=0)
            read_the_cards(project, truth, seed=0)
            corpus = Redrawn.of(project, truth)
        found[name] = measured(corpus, *_people(name), n_draws=sized(200, 2))
    return found
