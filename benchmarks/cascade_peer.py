"""A task that BARGAIN can express too: one label per document, and 95% of the finished table right,
at 90% confidence. The piles are the documents with one label in R90's and GoEmotions' test parts.
The scores come from `LinearText`, trained on 500 or 5,000 documents of the training part, which
count for neither tool. BARGAIN 0.1.3 gets the likeliest label and its probability, and is shown at
the best of 10, 20, 50 and 100 thresholds, in hindsight. Our project gets the same probabilities as
a model that cannot learn. Means over seeds 0 to 9."""

from typing import Any

import numpy as np
from BARGAIN import BARGAIN_A, Oracle, Proxy

from benchmarks.corpora import corpus
from benchmarks.sizes import repeats, sized
from benchmarks.working import one_pile
from conformal_text import Documents, LinearText

SCORES: dict[str, dict[str, float]] = {}


class Fixed:
    def suggest(self, texts: list[str]) -> list[dict[str, float]]:
        return [SCORES[text] for text in texts]


def _bargain(pile: Documents, thresholds: int, seed: int) -> float:
    class Scores(Proxy):
        def proxy_func(self, row: int) -> tuple[str, float]:
            return max(SCORES[pile.texts[row]].items(), key=lambda pair: pair[1])

    class Person(Oracle):
        def oracle_func(self, row: int, guess: str) -> tuple[bool, str]:
            return guess == pile.labels[row][0], pile.labels[row][0]

    quiet = {"verbose": False, "max_workers": 1}
    peer = BARGAIN_A(Scores(**quiet), Person(**quiet), 0.95, 0.1, thresholds, False, seed)
    return float(np.mean(peer.process(list(range(len(pile))), return_oracle_usage=True)[1]))


def _single(documents: Documents) -> Documents:
    return documents[np.array([len(row) == 1 for row in documents.labels])]


def run() -> Any:
    found = []
    for name, n_known in sized([("R90", 500), ("R90", 5000), ("GoEmotions", 5000)], [("R90", 100)]):
        train, pile = map(_single, corpus(name))
        train = train[np.random.default_rng(0).permutation(len(train))[:n_known]]
        model = LinearText(random_state=0).fit(train.texts, train.labels)
        for text, row in zip(pile.texts, model.predict_proba(pile.texts), strict=True):
            SCORES[text] = {str(model.classes_[j]): float(row[j]) for j in np.argsort(-row)[:5]}
        labels = dict.fromkeys(sorted(set().union(*train.labels, *pile.labels)), "")
        ours = [one_pile(pile, labels, Fixed(), seed)["readings"] for seed in repeats(10)]
        peer = min(
            np.mean([_bargain(pile, thresholds, seed) for seed in repeats(10)])
            for thresholds in (10, 20, 50, 100)
        )
        found.append({"data": name, "known": n_known, "ours": np.mean(ours), "BARGAIN": peer})
    return found
