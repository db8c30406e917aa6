"""Each pile starts with no labels, and is worked through 20 documents at a time until its
certificate passes, for seeds 0 to 9, at 90% confidence. The known labels stand in for the person.
Readings include audits and second readings. The piles are R20's test part, all of NLU++ banking,
and the whole of each other file. The app reviews have three recorded runs of GPT-4o as evidence.
The forecast's constants were chosen on GoEmotions, TIB-SID, R90 and R20's training part, and
checked on these piles with other seeds."""

import os
import tempfile
from typing import Any
from unittest.mock import patch

from benchmarks.corpora import pile, survey
from benchmarks.fitted import means
from benchmarks.sizes import repeats, sized
from benchmarks.working import one_pile
from conformal_text import DescribedText, LinearText

MODELS = {"LinearText": LinearText, "DescribedText": DescribedText, "default": lambda: None}
CASES = [
    ("ANES problem", "LinearText", 0.05),
    ("ANES attacks", "LinearText", 0.05),
    ("NLU++ banking", "LinearText", 0.05),
    ("NLU++ banking", "default", 0.05),
    ("NLU++ banking", "DescribedText", 0.05),
    ("R20", "LinearText", 0.05),
    ("moral comments", "LinearText", 0.5),
    ("app reviews", "LinearText", 0.3),
]


def recorded_answers(name: str) -> dict[str, list[str]]:
    runs = ("gpt_4o_1", "gpt_4o_2", "gpt_4o_3") if name == "app reviews" else ()
    return {run: survey(name)[run].tolist() for run in runs}


def one_run(name: str, model: str, limit: float, seed: int) -> dict[str, float]:
    documents, labels = pile(name)
    found = one_pile(
        documents, labels, MODELS[model](), seed, limit, answers=recorded_answers(name)
    )
    return found | {"n": len(documents)}


def measured(name: str, model: str, limit: float) -> dict[str, Any]:
    with (
        tempfile.TemporaryDirectory() as room,
        patch.dict(os.environ, CONFORMAL_TEXT_VECTORS=f"{room}/vectors"),
    ):
        runs = [one_run(name, model, limit, seed) for seed in repeats(10)]
    texts = [" ".join(text.casefold().split()) for text in pile(name)[0].texts]
    about = {"data": name, "model": model, "limit": limit, "distinct": len(set(texts)) / len(texts)}
    return means(runs) | about | {"each": [run["readings"] for run in runs]}


def run() -> Any:
    return [measured(*case) for case in sized(CASES, CASES[3:5])]
