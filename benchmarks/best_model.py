"""The first five of the same splits of NLU++ banking, with `cv=5`, at 90% confidence.
`DescribedText` reads the corpus's own descriptions of its intents. The ensemble is
`Ensemble([LinearText(), TransformerText()])`. Five splits say little about the spread."""

from typing import Any

from benchmarks.corpora import descriptions
from benchmarks.sizes import sized
from benchmarks.unopened import banking
from conformal_text import DescribedText, Ensemble, LinearText, TransformerText


def run() -> Any:
    ensemble = Ensemble([LinearText(), TransformerText(device="cpu")])
    described = {"model": DescribedText(device="cpu"), "taxonomy": descriptions("NLU++ banking")}
    return {
        "the ensemble": banking(sized(5, 1), cv=5, model=ensemble),
        "DescribedText": banking(sized(5, 1), cv=5, **described),
    }
