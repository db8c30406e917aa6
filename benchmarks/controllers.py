"""The default classifier beside MAPIE, as means over seeds 0 to 4 on the standard test parts. Both
get the same calibration documents and the same probabilities: for routing, that of the best
label-set; for recall, those of `predict_proba`. MAPIE's binary controller gets 400 thresholds at
quantiles of the training folds' probabilities, as ours does, or else its default grid."""

import warnings
from typing import Any

import numpy as np
from mapie.risk_control import BinaryClassificationController, MultiLabelClassificationController

from benchmarks.corpora import corpus
from benchmarks.fitted import default, parts


def _one(name: str, seed: int) -> dict[str, list[float]]:
    classifier, sides = default(name, seed), (parts(name, seed)[1], corpus(name)[1])
    predictor, found = classifier.predictor_, {}
    outputs = [classifier._outputs(side.texts) for side in sides]
    labels = [predictor.coding_.encode(side.labels)[0] for side in sides]
    best = [predictor._scorer(output).best() for output in outputs]
    right = [(b.bits == truth).all(axis=1) for b, truth in zip(best, labels, strict=True)]
    chance = [np.exp(-b.doubt)[:, None] for b in best]

    accepted = {"ours": predictor.route(outputs[1], 0.02, 0.9).accepted}
    quantiles = np.exp(-predictor.calibrated_.router.thresholds)[::-1]
    grids = {"default grid": {}, "quantiles": {"list_predict_params": quantiles}}
    for grid, options in grids.items():
        peer = BinaryClassificationController(
            lambda p: np.hstack([1 - p, p]), "precision", 0.98, 0.9, **options
        ).calibrate(chance[0], right[0].astype(int))
        certified = peer.best_predict_param is not None
        accepted[f"MAPIE, {grid}"] = peer.predict(chance[1]) > 0 if certified else right[1] & False
    for who, rows in accepted.items():
        found[f"routing|{who}"] = [rows.mean(), (~right[1][rows]).sum() / max(rows.sum(), 1)]

    known, new = (predictor.predict_proba(output) for output in outputs)
    for level in (0.95, 0.99):
        peer = MultiLabelClassificationController(lambda p: p, "recall", "crc", level)
        lists = {
            "ours": predictor.coding_.encode(predictor.predict_labels(outputs[1], level))[0],
            "MAPIE": peer.calibrate(known, labels[0].astype(int)).predict(new)[:, :, 0],
        }
        for who, listed in lists.items():
            recall = (listed & labels[1]).sum(axis=1) / labels[1].sum(axis=1)
            found[f"recall {level}|{who}"] = [listed.sum(axis=1).mean(), recall.mean()]
    return found


def run() -> Any:
    with warnings.catch_warnings(action="ignore"):
        runs = {name: [_one(name, seed) for seed in range(5)] for name in ("R20", "R90")}
    return {
        name: {key: np.mean([one[key] for one in results], axis=0) for key in results[0]}
        for name, results in runs.items()
    }
