"""Each of the five rarest topics of the concerns is sought in a project with the project's model,
for seeds 0 to 2, after 200 cards of the sample. `next(label=...)` then gives 10 texts at a time,
and the known labels stand in for the person. The figure is the further readings until the table
holds 90% of the topic's documents. The search for words needs no model. It gets the English
translation of every answer and the same 200 cards, and reads the distinct texts that hold most word
stems of the topic's name and description first, with rarer words counting for more, and then the
others at random."""

import re
import tempfile
from collections import Counter
from functools import cache
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from benchmarks.corpora import pile, survey
from benchmarks.fitted import means
from benchmarks.margins import new_survey
from benchmarks.sizes import repeats, sized
from benchmarks.working import work_through

NAME, WANTED = "concerns", 0.9


def _readings_to_find(found: Any, gains: Any, total: int) -> int:
    return int(np.searchsorted(found + np.append(0, np.cumsum(gains)), WANTED * total))


def _started(folder: str, seed: int) -> tuple[Any, dict[str, Any], list[int]]:
    """A project after 200 cards, its known labels, and the texts that were read."""
    project, truth = new_survey(folder, NAME, seed)
    work_through(project, truth, 200, most=200)
    ids = project.table().query("source == 'person'").id
    return project, truth, sorted({_texts()[int(id)] for id in ids})


@cache
def _texts() -> Any:
    """For each document, the number of its distinct text."""
    plain = [" ".join(text.casefold().split()) for text in pile(NAME)[0].texts]
    return np.unique(plain, return_inverse=True)[1]


def _gains(label: str) -> Any:
    """For each distinct text, its documents that have the label."""
    return np.bincount(_texts(), [label in row for row in pile(NAME)[0].labels])


def by_the_model(label: str, seed: int) -> dict[str, float]:
    gains, order, at_the_hint = _gains(label), [], None
    with tempfile.TemporaryDirectory() as folder:
        project, truth, read = _started(folder, seed)
        while (found := gains[read + order].sum() / gains.sum()) < WANTED or at_the_hint is None:
            # Late in a long search a model hardly changes in ten readings, so the steps grow.
            batch = project.next(max(10, len(order) // 5), label=label)
            if at_the_hint is None and batch.more_are_unlikely:
                at_the_hint = {"readings at the hint": len(order), "found at the hint": found}
            if not batch:
                break
            project.record(batch.ids, [truth[id] for id in batch.ids])
            order += [_texts()[int(id)] for id in batch.ids]
    readings = _readings_to_find(gains[read].sum(), gains[order], gains.sum())
    return at_the_hint | {"documents": gains.sum(), "readings": readings}


def _stems(text: str) -> list[str]:
    words = re.findall(r"[a-z]{3,}", text.lower())
    return [word[:5] for word in words if word not in ENGLISH_STOP_WORDS]


def by_words(label: str, seed: int, read: list[int]) -> dict[str, float]:
    gains, words = _gains(label), TfidfVectorizer(analyzer=_stems, binary=True, norm=None)
    held = words.fit_transform(survey(NAME).text_en)
    scores = (held @ words.transform([f"{label} {pile(NAME)[1][label]}"]).T).toarray()[:, 0]
    ranked = _texts()[np.lexsort((np.random.default_rng(seed).random(len(scores)), -scores))]
    order, matches = [t for t in dict.fromkeys(ranked) if t not in read], set(_texts()[scores > 0])
    return {
        "by words": _readings_to_find(gains[read].sum(), gains[order], gains.sum()),
        "matches": len(matches - set(read)),
        "found by words": gains[list(matches.union(read))].sum() / gains.sum(),
    }


def sample_of(seed: int) -> list[int]:
    with tempfile.TemporaryDirectory() as folder:
        return _started(folder, seed)[2]


def run() -> Any:
    counts = Counter(name for row in pile(NAME)[0].labels for name in row)
    rarest = [name for name, _ in counts.most_common()[-5:]]
    samples = {seed: sample_of(seed) for seed in repeats(3)}
    return {
        label: means(
            [by_the_model(label, s) | by_words(label, s, read) for s, read in samples.items()]
        )
        for label in rarest[: sized(None, 1)]
    }
