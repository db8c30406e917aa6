"""A finished pile as arrays, so that its sample can be drawn again many times."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from conformal_text import Project
from conformal_text._coding.census import Census
from conformal_text._guarantees.counts import Corrected, Design


def as_bits(label_lists: Any, labels: list[str]) -> Any:
    return np.array([[label in own for label in labels] for own in label_lists], float)


@dataclass
class Redrawn:
    """Each array has a row for each document."""

    scores: Any
    has: Any  # the true labels
    text: Any
    is_known: Any  # it was read before the draw
    threshold: float  # the chance that a document with no copies is drawn

    @classmethod
    def of(cls, project: Project, truth: dict[str, Any]) -> "Redrawn":
        store, basis = project._store, project._mode.basis()
        documents = [one for page in store.documents.pages(as_filed=True) for one in page]
        design, numbers = Census(store, basis).corrected[0].design, store.book.entries
        scores = [
            [own.get(n, 0) for n in numbers] for own in map(dict, map(basis.scores, documents))
        ]
        has = as_bits((truth[one.id] for one in documents), project.labels)
        return cls(np.array(scores), has, design.text, design.chance == 1, design.chance.min())

    def drawn(self, rng: np.random.Generator) -> Corrected:
        """A drawn text's copies all take the labels of the one that was read."""
        lottery = np.where(self.is_known, 2, rng.random(len(self.text)))
        order = np.argsort(lottery)
        _, first, text = np.unique(self.text[order], return_index=True, return_inverse=True)
        lead = np.empty(len(order), int)
        lead[order] = order[first][text]
        is_read = self.is_known | (lottery[lead] < self.threshold)
        copies = np.bincount(lead, ~self.is_known)[lead]
        chance = np.where(self.is_known, 1, 1 - (1 - self.threshold) ** copies)
        labels = sparse.csr_matrix(np.where(self.is_known[:, None], self.has, self.has[lead]))
        design = Design(chance, is_read, is_read, lead)
        return Corrected.of(design, sparse.csr_matrix(self.scores), labels, labels)
