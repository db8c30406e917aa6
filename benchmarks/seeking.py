"""Each of the five rarest topics of the concerns is sought in a project with the default model, for
seeds 0 to 2, after 200 cards of the sample. `next(label=...)` then gives 10 texts at a time, and
the known labels stand in for the person. The figure is the further readings until the table holds
90% of the topic's documents. The search for words needs no model. It gets the English translation
of every answer and the same 200 cards, and reads the distinct texts that hold most words of the
topic's name and description first, with rarer words counting for more, and then the others at
random."""

import tempfile
from collections import Counter
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.corpora import pile, survey
from benchmarks.fitted import means
from benchmarks.margins import new_survey
from benchmarks.sizes import repeats
from benchmarks.working import work_through

NAME, WANTED = "concerns", 0.9


def _readings_to_find(found: Any, gains: Any, total: int) -> int:
    return int(np.searchsorted(found + np.append(0, np.cumsum(gains)), WANTED * total))


def one_topic(label: str, seed: int) -> dict[str, float]:
    (documents, labels), rng = pile(NAME), np.random.default_rng(seed)
    has = np.array([label in row for row in documents.labels])
    text = np.unique(
        [" ".join(t.casefold().split()) for t in documents.texts], return_inverse=True
    )[1]
    gains = np.bincount(text, has)
    with tempfile.TemporaryDirectory() as folder:
        project, truth = new_survey(folder, NAME, seed)
        work_through(project, truth, 200, most=200)
        read = {text[int(id)] for id in project.table().query("source == 'person'").id}
        before, order, at_the_hint = gains[list(read)].sum(), [], None
        while (found := before + gains[order].sum()) < WANTED * has.sum() or at_the_hint is None:
            # Late in a long search a model hardly changes in ten readings, so the steps grow.
            batch = project.next(max(10, len(order) // 5), label=label)
            if at_the_hint is None and batch.more_are_unlikely:
                at_the_hint = {
                    "readings at the hint": len(order),
                    "found at the hint": found / has.sum(),
                }
            if not batch:
                break
            project.record(batch.ids, [truth[id] for id in batch.ids])
            order += [text[int(id)] for id in batch.ids]
    words = TfidfVectorizer(stop_words="english", binary=True, norm=None)
    held = words.fit_transform(survey(NAME).text_en)
    matches = (held @ words.transform([f"{label.replace('_', ' ')} {labels[label]}"]).T).toarray()
    by_words = dict.fromkeys(text[np.lexsort((rng.random(len(text)), -matches[:, 0]))])
    return at_the_hint | {
        "documents": has.sum(),
        "readings": _readings_to_find(before, gains[order], has.sum()),
        "by words": _readings_to_find(
            before, gains[[t for t in by_words if t not in read]], has.sum()
        ),
    }


def run() -> Any:
    counts = Counter(name for row in pile(NAME)[0].labels for name in row)
    rarest = [name for name, _ in counts.most_common()[-5:]]
    return {label: means([one_topic(label, seed) for seed in repeats(3)]) for label in rarest}
