"""Strong answers: each pile at 5% limits with the default model, for seeds 0 to 9, with a large
language model's recorded answers, less the rows that were in its prompt. The forecast's
constants for strong answers were chosen on these two piles, with the seeds 100 to 109. Answers: the
app reviews at 30% limits, with `LinearText`, for seeds 0 to 9. Useless answers are
GPT-4o's for other documents, and hostile ones name three labels that are all wrong. Topics: one
matches a label if its documents have an F1 of 0.5 or more against that label's. NMF has 20
components of TF-IDF without English stop words, and the best of five rules for a topic's
documents, picked in hindsight. Our method was picked among several on these corpora and two
others, so its lead may be flattered; on GoEmotions, whose labels are no topics, NMF does better."""

from collections import Counter
from typing import Any

import numpy as np
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.corpora import model_answers, pile, survey
from benchmarks.margins import default_model
from benchmarks.fitted import means
from benchmarks.working import one_pile
from conformal_text import Documents, LinearText
from conformal_text._coding.topics import topics_in


def with_answers_of(kind: str, seed: int) -> dict[str, Any]:
    (documents, labels), rng = pile("app reviews"), np.random.default_rng(seed)
    recorded = survey("app reviews").gpt_4o_1.tolist()
    wrong = (
        [name for name in rng.permutation(list(labels)) if name not in row]
        for row in documents.labels
    )
    runs = {
        "GPT-4o": recorded,
        "useless": rng.permutation(recorded).tolist(),
        "hostile": [";".join(row[:3]) for row in wrong],
    }
    answers = {"answer": runs[kind]} if kind in runs else {}
    return one_pile(documents, labels, LinearText(), seed, 0.3, answers=answers)


def with_strong_answers(name: str, seed: int) -> dict[str, Any]:
    (documents, labels), answers = pile(name), model_answers(name)
    columns = {"answer": list(answers.values())}
    return one_pile(
        documents[np.array(list(answers))], labels, default_model(name), seed, answers=columns
    )


def n_matched(members: Any, documents: Documents) -> int:
    common = Counter(name for row in documents.labels for name in row).most_common(10)
    has = np.array([[name in row for name, _ in common] for row in documents.labels], float)
    f1 = 2 * (has.T @ members) / (has.sum(axis=0)[:, None] + members.sum(axis=0))
    return int(np.sum(f1.max(axis=1) >= 0.5))


def topics(name: str) -> dict[str, float]:
    documents, ours = pile(name)[0], []
    for seed in range(3):
        members = [topic.members for topic in topics_in(documents.texts, 20, seed)]
        ours.append(n_matched(np.column_stack(members), documents))
    words = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True).fit_transform(
        documents.texts
    )
    weights = NMF(20, init="nndsvda", max_iter=400, random_state=0).fit_transform(words)
    rules = [weights > share * weights.max(axis=0) for share in (0.05, 0.1, 0.2, 0.3)]
    rules.append(weights == weights.max(axis=1, keepdims=True))
    return {"ours": np.mean(ours), "NMF": max(n_matched(rule, documents) for rule in rules)}


def run() -> Any:
    kinds = "none", "GPT-4o", "useless", "hostile"
    return {
        "strong answers": {
            name: means([with_strong_answers(name, seed) for seed in range(10)])
            for name in ("NLU++ banking", "ANES attacks")
        },
        "answers": {
            kind: means([with_answers_of(kind, seed) for seed in range(10)]) for kind in kinds
        },
        "topics": {name: topics(name) for name in ("NLU++ banking", "ANES attacks")},
    }
