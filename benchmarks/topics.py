"""A topic matches a label if its documents have an F1 of 0.5 or more against that label's. NMF has
20 components of TF-IDF without English stop words, and the best of five rules for a topic's
documents, picked in hindsight. Our method was picked among several on these corpora and two others,
so its lead may be flattered; on GoEmotions, whose labels are no topics, NMF does better."""

from collections import Counter
from typing import Any

import numpy as np
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.corpora import pile
from benchmarks.sizes import repeats
from conformal_text import Documents
from conformal_text._coding.topics import topics_in


def n_matched(members: Any, documents: Documents) -> int:
    common = Counter(name for row in documents.labels for name in row).most_common(10)
    has = np.array([[name in row for name, _ in common] for row in documents.labels], float)
    f1 = 2 * (has.T @ members) / (has.sum(axis=0)[:, None] + members.sum(axis=0))
    return int(np.sum(f1.max(axis=1) >= 0.5))


def topics(name: str) -> dict[str, float]:
    documents, ours = pile(name)[0], []
    for seed in repeats(3):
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
    return {name: topics(name) for name in ("NLU++ banking", "ANES attacks")}
