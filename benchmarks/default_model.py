"""The language check is given 20
random samples of 300 texts. The German pile is 1,500 of TIB-SID's training records, with their
domains and limits of 20%, for seeds 0 to 4."""

import os
import tempfile
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.corpora import SURVEYS, catalogue, pile, pool
from benchmarks.fitted import means
from benchmarks.sizes import repeats
from benchmarks.working import one_pile
from conformal_text import Documents, LinearText
from conformal_text._coding.model_choice import SMALL_ENGLISH, encoder_for


def taken_for_foreign(texts: list[str]) -> float:
    rng = np.random.default_rng(0)
    samples = ([texts[i] for i in rng.permutation(len(texts))[:300]] for _ in repeats(20))
    return float(np.mean([encoder_for(sample) != SMALL_ENGLISH for sample in samples]))


def languages() -> dict[str, float]:
    german, english = (catalogue("dev", "domains", language).texts for language in ("de", "en"))
    others = [pool(name).texts for name in ("R90", "NLU++ banking", "GoEmotions")]
    others += [pile(name)[0].texts for name in SURVEYS]
    return {
        "the worst of seven English corpora": max(map(taken_for_foreign, others)),
        "English records": taken_for_foreign(english),
        "a third German": taken_for_foreign(german[:3000] + english[:6000]),
        "German records": taken_for_foreign(german),
        "their titles alone": taken_for_foreign([text.partition("\n")[0] for text in german]),
    }


def german_pile() -> dict[str, Any]:
    records = catalogue("train", "domains", "de")
    records = records[np.random.default_rng(0).permutation(len(records))[:1500]]
    documents, labels = (
        Documents(records.texts, records.labels),
        sorted(set().union(*records.labels)),
    )
    with (
        tempfile.TemporaryDirectory() as room,
        patch.dict(os.environ, CONFORMAL_TEXT_VECTORS=f"{room}/vectors"),
    ):
        return {
            name: means([one_pile(documents, labels, model, seed, 0.2) for seed in repeats(5)])
            for name, model in {"LinearText": LinearText(), "default": None}.items()
        }


def run() -> Any:
    return {"languages": languages(), "German": german_pile()}
