"""One pile of each corpus is finished with a margin of 2 points, and its scores are kept. Then, 200
times, a survey of the same size is drawn from the corpus with replacement, and its sample of texts
is drawn again. The truth is the corpus's own weighted share. The concerns have their own weights
and countries. ANES has generated weights, which grow with an answer's length, and generated groups
by that length. In both, a further 12 small groups of about 50 people are made by an answer's first
letter. The coin makes four groups. In the weak case, one of those gets a third of another text's
scores, as if the model could not read its language. To count false marks among real ones, each
real group is also split into its weak part and the rest; a mark is false if the corpus has no
difference in that direction. The regression is of the commonest label on being in the first group,
unweighted. ppi_py gets a random sample of as many documents as we have texts, and the same
scores."""

import tempfile
from dataclasses import replace
from typing import Any

import numpy as np
from ppi_py import ppi_ols_ci
from scipy import sparse
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

from benchmarks.corpora import pile, survey
from benchmarks.margins import new_survey, read_the_cards
from benchmarks.redrawing import Redrawn
from benchmarks.sizes import sized
from conformal_text._coding.census import indicator
from conformal_text._guarantees.differences import differences, significant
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
    return bool(significant(differences(shares, *pairs, 0.9).p_value.ravel(), 0.9).any())


def _marks(shares: Any, true: Any) -> list[tuple[int, int]]:
    """The numbers of right and of false marks, by our rule and then by Holm's."""
    first, second = np.triu_indices(len(shares.share), 1)
    found = differences(shares, first, second, 0.9)
    is_right = (found.difference * (true[first] - true[second]) > 0).ravel()
    p_values = found.p_value.ravel()
    rules = (
        significant(p_values, 0.9),
        multipletests(np.nan_to_num(p_values, nan=1), 0.1, "holm")[0],
    )
    return [(np.sum(marked & is_right), np.sum(marked & ~is_right)) for marked in rules]


def _true_shares(corpus: Redrawn, group: Any, weights: Any) -> Any:
    members = indicator(group, group.max() + 1, weights)
    return members @ corpus.has / (members @ np.ones(len(group)))[:, None]


def _mean_marks(marks: list[Any]) -> dict[str, Any]:
    right, false = np.moveaxis(np.array(marks), 2, 0)
    return {
        "right": right.mean(axis=0),
        "false_share": (false / np.maximum(right + false, 1)).mean(axis=0),
        "any_false": (false > 0).mean(axis=0),
    }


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
    truths = {name: _true_shares(corpus, group, weights) for name, group in groupings.items()}
    in_groups, in_split_groups = [], []
    for _ in range(n_draws):
        rows, coin = rng.integers(n, size=n), rng.integers(4, size=n)
        text = np.where(copies[rows] > 1, corpus.text[rows], n + np.arange(n))
        arrays = Redrawn(
            corpus.scores[rows], corpus.has[rows], text, np.zeros(n, bool), corpus.threshold
        )
        corrected = arrays.drawn(rng)
        shares = {
            name: _shares(corrected, own[rows], weights[rows]) for name, own in groupings.items()
        }
        for name, found in shares.items():
            true = truths[name]
            covered[name].append(((found.low <= true + 1e-9) & (true <= found.high + 1e-9))[:12])
        weak = np.where(coin[:, None] == 0, rng.permutation(arrays.scores) / 3, arrays.scores)
        both = corrected, replace(arrays, scores=weak).drawn(rng)
        false_marks.append([_differs(_shares(one, coin, weights[rows])) for one in both])
        real, true = groupings["groups"][rows], truths["groups"]
        in_groups.append(_marks(shares["groups"], true))
        split = _shares(both[1], 2 * real + (coin == 0), weights[rows])
        in_split_groups.append(_marks(split, true.repeat(2, axis=0)))
        slopes.append(_regressions(arrays, corrected, x[rows], j, rng))
    low, high = np.moveaxis(np.array(slopes), 2, 0)
    by_cell = {name: np.mean(own, axis=0) for name, own in covered.items()}
    return {
        "covered": {name: own.mean() for name, own in by_cell.items()},
        "worst": {name: own.min() for name, own in by_cell.items()},
        "false_marks": dict(zip(["coin", "weak"], np.mean(false_marks, axis=0), strict=True)),
        "marks": {"groups": _mean_marks(in_groups), "split groups": _mean_marks(in_split_groups)},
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
