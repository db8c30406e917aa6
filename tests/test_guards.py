"""Each guard of a headline fails when the code that earns the headline is broken."""

import numpy as np
import pytest
import test_headlines as guards

from benchmarks import few_examples, fitted
from benchmarks.corpora import descriptions
from conformal_text import DriftReport, ECOCClassifier, Ensemble, LinearText, TextCNN
from conformal_text._guarantees.promises import Certifier
from conformal_text._models.clues import Mentions
from conformal_text._pile import planning
from conformal_text._pile.standing import Standing

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning"),
]
FORECAST, SIGNS = planning.forecast, Mentions.signs
FIT_ECOC, LOGITS = ECOCClassifier.fit, TextCNN._logits


def in_any_order(*given):
    found = FORECAST(*given)
    return found._replace(guess=found.guess._replace(order=np.arange(len(found.guess.order))))


BREAKS = {
    "every test passes": (Certifier, "_passes", lambda *_: True),
    "no test passes": (Certifier, "_passes", lambda *_: False),
    "texts are cut short": (LinearText, "_openings", lambda _, texts: [t[:60] for t in texts]),
    "drift is never seen": (DriftReport, "drifted", False),
    "every audit passes": (Standing, "bounds", lambda _: (0.0, 0.0)),
    "documents are picked by chance": (planning, "forecast", in_any_order),
    "descriptions are lost": (
        few_examples,
        "descriptions",
        lambda name: dict.fromkeys(descriptions(name), ""),
    ),
    "mentions are ignored": (Mentions, "signs", lambda *given: [0 * s for s in SIGNS(*given)]),
    "the encoder is ignored": (Ensemble, "_combined", lambda _, margins: margins[..., 0]),
    "the network reads little": (
        TextCNN,
        "_logits",
        lambda self, texts: LOGITS(self, [text[:30] for text in texts]),
    ),
    "there are no parity bits": (
        ECOCClassifier,
        "fit",
        lambda self, *data: FIT_ECOC(self.set_params(n_parity=0), *data),
    ),
}
CASES = [
    ("every test passes", "test_the_defaults", ["NLU++ banking"]),
    ("no test passes", "test_the_defaults", ["NLU++ banking"]),
    ("texts are cut short", "test_the_defaults", ["R20"]),
    ("every test passes", "test_a_thousand_messages", ["split", None]),
    ("drift is never seen", "test_a_thousand_messages", ["split", None]),
    ("every audit passes", "test_a_pile", ["NLU++ banking"]),
    ("documents are picked by chance", "test_a_pile", ["NLU++ banking"]),
    ("descriptions are lost", "test_descriptions_with_few_examples", []),
    ("every test passes", "test_the_catalogue_on_a_sample_of_its_records", ["domains"]),
    ("mentions are ignored", "test_the_catalogue_on_a_sample_of_its_records", ["subjects"]),
    ("the encoder is ignored", "test_the_ensemble_with_the_default_encoder", []),
    ("the network reads little", "test_the_conformal_paper_after_a_short_training", []),
    ("there are no parity bits", "test_the_ecoc_paper", ["grid"]),
]


@pytest.fixture(autouse=True)
def no_shared_classifiers():
    fitted.default.cache_clear()
    yield
    fitted.default.cache_clear()


@pytest.mark.parametrize(("fault", "guard", "arguments"), CASES)
def test_a_guard_fails(monkeypatch, fault, guard, arguments):
    monkeypatch.setattr(*BREAKS[fault])
    with pytest.raises(AssertionError) as failure:
        getattr(guards, guard)(*arguments)
    assert failure.traceback[-1].name == guard
