"""Frozen encoders, alone and beside `LinearText`, on five folds of up to 1,500 proper-training
documents of each corpus. No calibration or test document is used. Time is processor time."""

import time
from typing import Any

from benchmarks.fitted import parts
from benchmarks.rare_labels import judge_folds, out_of_fold
from conformal_text import LinearText, TransformerText

ENCODERS = ["sentence-transformers/all-MiniLM-L6-v2", "intfloat/e5-small-v2"]


def run() -> Any:
    found: dict[str, Any] = {}
    for name in ("R90", "NLU++ banking", "GoEmotions"):
        documents = parts(name, 0)[0][:1500]
        linear, bits = out_of_fold(LinearText(random_state=0), documents)
        for encoder in ENCODERS:
            start = time.process_time()
            margins, _ = out_of_fold(
                TransformerText(encoder, device="cpu", random_state=0), documents
            )
            found.setdefault(encoder, {})[name] = {
                "seconds": time.process_time() - start,
                "alone": judge_folds([margins], bits)["micro_f1"],
                "with_linear": judge_folds([margins, linear], bits)["micro_f1"],
            }
    return found
