"""One whole training step (forward, backward and Adam) of the paper's network on batches of 32
R20 newswires, after 150 steps of warm-up for ours. The forms take turns for 9 rounds, and each
one's median is kept. Peak memory is from a separate process for each. For AVX2, numba, torch, MKL
and oneDNN are all told to use nothing wider, on the same processor."""

import os
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from torch import nn

from benchmarks.fitted import parts
from benchmarks.measuring import alone, race
from benchmarks.sizes import sized
from conformal_text._models.cnn import Network, Trainer
from conformal_text._text.label_sets import LabelCoding
from conformal_text._text.vocabulary import Vocabulary

STEPS = {
    "Conv2d + MaxPool2d": 1,
    "unfold and matrix product": 2,
    "fused, plain Adam": sized(15, 1),
    "fused": sized(30, 1),
}
AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}


class _Textbook(nn.Sequential):
    def __init__(self) -> None:
        pool = nn.MaxPool2d((185, 1))
        super().__init__(nn.Unflatten(1, (1, 200)), nn.Conv2d(1, 40, (16, 1)), nn.ReLU(), pool)


class _Unfolded(nn.Module):
    """The fastest plain form found: find the winners in small chunks, then redo only those."""

    def __init__(self) -> None:
        super().__init__()
        self.filters = nn.Linear(16, 40)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        rows, weights = x.transpose(1, 2).contiguous(), self.filters.weight
        with torch.no_grad():
            winners = torch.stack([(r.unfold(1, 16, 1) @ weights.T).max(1).indices for r in rows])
        places = (winners[..., None] + torch.arange(16)).flatten(2)
        windows = rows.gather(2, places).unflatten(2, (40, 16))
        return torch.relu((windows * weights).sum(3) + self.filters.bias)


def _torch_network(n_ids: int, convolution: nn.Module) -> nn.Module:
    embedding = nn.Embedding(n_ids, 200)
    nn.init.uniform_(embedding.weight, -0.05, 0.05)
    dense = nn.Linear(8000, 256), nn.ReLU(), nn.Dropout(0.2), nn.Linear(256, 20)
    return nn.Sequential(embedding, convolution, nn.Flatten(), nn.Dropout(0.2), *dense)


def _stepper(form: str) -> Callable[[], None]:
    documents, rng = parts("R20", 0)[0], np.random.default_rng(0)
    vocabulary = Vocabulary.learn(documents.texts)
    ids, n_ids = vocabulary.encode(documents.texts), vocabulary.padding_id + 1
    bits = LabelCoding.learn(documents.labels).encode(documents.labels)[0]
    bits = np.pad(bits, ((0, 0), (0, 20 - bits.shape[1])))  # a small sample may lack a topic
    if "fused" in form:
        network: nn.Module = Network(n_ids, 20, (200, 40, 16, 256), 0.2)
    else:
        network = _torch_network(n_ids, _Textbook() if "Conv2d" in form else _Unfolded())
    if form == "fused":
        step: Any = Trainer(network, 1e-3, fused=True).step
    else:
        optimiser = torch.optim.Adam(network.parameters(), fused=True)

        def step(batch: Any, labels: Any) -> None:
            optimiser.zero_grad()
            logits = network(batch if "fused" in form else torch.from_numpy(batch))
            nn.BCEWithLogitsLoss()(logits, torch.from_numpy(labels).float()).backward()
            optimiser.step()

    def steps(n: int = STEPS[form]) -> None:
        for rows in rng.integers(len(ids), size=(n, 32)):
            step(ids[rows], bits[rows])

    steps(sized(150, 1) if "fused" in form else 1)
    return steps


def _memory(form: str) -> dict[str, Any]:
    _stepper(form)()
    return {}


def _times() -> dict[str, float]:
    times = race({form: _stepper(form) for form in STEPS}, rounds=9)
    return {form: 1000 * times[form] / n / 32 for form, n in STEPS.items()}


def run() -> Any:
    widest = _times()
    with patch.dict(os.environ, AVX2):
        narrower = alone(_times)
    return {
        form: alone(_memory, form) | {"ms_per_document": widest[form], "with_avx2": narrower[form]}
        for form in STEPS
    }
