"""NLU++ banking is worked through with `LinearText`, and each card is settled rightly with the
fewest keys: a label's own key for each wrong tick, with Shift counted as a key, and then Enter. The
stream starts from folds 0 to 15, labelled."""

import tempfile
from typing import Any

import numpy as np

from benchmarks.corpora import corpus, descriptions, pool
from conformal_text import LinearText, Project
from conformal_text._store.records import Document
from conformal_text._web.cards import card_of
from conformal_text._web.review_queue import ReviewQueue

NAME = "NLU++ banking"


def _keys(queue: ReviewQueue, document: Document, true: list[str]) -> int:
    choices = card_of(queue.store, document, "")["choices"]
    wrong = [one for one in choices if true and one["ticked"] != (one["name"] in true)]
    return 1 + sum(1 + one["keys"][0].isupper() for one in wrong)


def keys(model: Any, pile: bool) -> dict[str, dict[str, float]]:
    documents = pool(NAME) if pile else corpus(NAME)[1]
    counts, is_blind = [], []
    with tempfile.TemporaryDirectory() as folder:
        project = Project.create(folder, descriptions(NAME), pile=pile, model=model, random_state=0)
        if not pile:
            project.add(corpus(NAME)[0].texts, labels=corpus(NAME)[0].labels, sample=True)
        project.add(documents.texts, range(len(documents)))
        queue = ReviewQueue(project.folder)
        while batch := project.next(20):
            verdicts = [documents.labels[int(id)] for id in batch.ids]
            for id, true in zip(batch.ids, verdicts, strict=True):
                document = queue.store.documents.find(id)
                counts.append(_keys(queue, document, true))
                is_blind.append(document.is_blind)
            project.record(batch.ids, verdicts)
    every, blind = np.array(counts), np.array(is_blind)
    kinds = {"all": every, "with a guess": every[~blind], "blind": every[blind]}
    return {
        kind: {"median": np.median(own), "mean": own.mean(), "cards": len(own)}
        for kind, own in kinds.items()
    }


def run() -> Any:
    return {"stream": keys(LinearText(), pile=False), "pile": keys(LinearText(), pile=True)}
