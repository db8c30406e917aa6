"""Five folds of R90's proper-training part for seed 0; no calibration or test document is used.
The likelihood is fitted to the out-of-fold margins, and judged on them by its best label-sets."""

from typing import Any

import numpy as np

from benchmarks.fitted import parts
from conformal_text import Documents, LinearText
from conformal_text._estimators.criteria import forced_criteria
from conformal_text._models.base import TrainingSet
from conformal_text._theory.likelihood import fit_likelihood
from conformal_text._theory.queries import barred_sizes
from conformal_text._theory.search import Search


def out_of_fold(model: Any, documents: Documents) -> tuple[Any, Any]:
    """A model's out-of-fold margins, and the labels."""
    data = TrainingSet.of(documents.texts, documents.labels)
    return model.learn(data).values, data.bits


def judge_folds(margins: list[Any], bits: Any, joint: bool = True) -> dict[str, float]:
    stacked = np.stack(margins, axis=2)
    likelihood = fit_likelihood(stacked, bits, bits, joint)
    search = Search(likelihood.costs(stacked, barred_sizes(bits.shape[1])))
    return forced_criteria(bits, search.unpack(search.best(1)[1][:, 0]))


def run() -> Any:
    found, documents = {}, parts("R90", 0)[0]
    for name, options in {
        "plain": {"name_weight": 0},
        "half-balanced loss": {"name_weight": 0, "balance": 0.5},
        "balanced loss": {"name_weight": 0, "balance": 1},
        "label names (the default)": {},
        "label names, half-balanced loss": {"balance": 0.5},
    }.items():
        margins, bits = out_of_fold(LinearText(random_state=0, **options), documents)
        found[name] = [judge_folds([margins], bits, joint) for joint in (False, True)]
    return found
