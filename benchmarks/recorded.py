"""Encoder runs take many minutes, so each is done once and its outputs are kept."""

import hashlib
import time
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

from conformal_text._base.types import Floats
from conformal_text._labels.outputs import Outputs
from conformal_text._models.base import TextModel, TrainingSet

FOLDER = Path(".cache/recorded")


class Recorded(TextModel):
    """`model`, able to answer only for the texts in `asked`. Delete `FOLDER` to run it afresh."""

    def __init__(self, model: Any, asked: tuple[str, ...]) -> None:
        self.model = model
        self.asked = asked

    def _fit(self, data: TrainingSet) -> Outputs:
        texts, bits, names, held_out = data.texts, data.bits, data.names, data.held_out
        asked = sorted(set(self.asked))
        job = sorted(self.model.get_params().items()), texts, asked, names, held_out.tolist()
        path = FOLDER / f"{hashlib.sha256(repr(job).encode() + bits.tobytes()).hexdigest()}.npz"
        begun = time.process_time()
        if not path.exists():
            model, start = clone(self.model), time.process_time()
            logits = model.learn(data).values
            trained = time.process_time()
            answers = model.decision_function(asked)
            seconds = [trained - start, (time.process_time() - trained) / len(asked)]
            FOLDER.mkdir(parents=True, exist_ok=True)
            np.savez(path, logits=logits, answers=answers, seconds=seconds)
        self.spent_now_ = time.process_time() - begun
        with np.load(path) as run:
            self.answers_ = dict(zip(asked, run["answers"], strict=True))
            self.cpu_seconds_ = run["seconds"]  # to train, and to answer for one text
            return Outputs(run["logits"], are_logits=True)

    def _logits(self, texts: list[str]) -> Floats:
        return np.array([self.answers_[text] for text in texts])
