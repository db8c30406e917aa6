__version__ = "0.1.0"

import importlib
from typing import TYPE_CHECKING, Any

__doc__ = "Multi-label text classification with honest error guarantees."

# Names are imported on first use, so that importing the package loads neither torch nor numba.
_HOMES = {
    "ConformalTextClassifier": "_app.classifier",
    "ConformalWarning": "_base.checks",
    "Documents": "_text.documents",
    "DriftReport": "_conformal.drift",
    "ECOCClassifier": "_models.ecoc",
    "ECOCMeasure": "_conformal.ecoc_measure",
    "Ensemble": "_models.ensemble",
    "Evaluation": "_evaluation.evaluation",
    "ForcedPrediction": "_conformal.forced",
    "LabelSetPredictor": "_app.predictor",
    "LikelihoodMeasure": "_conformal.learned_measures",
    "LinearText": "_models.linear",
    "MahalanobisMeasure": "_conformal.learned_measures",
    "Measure": "_conformal.measures",
    "PowerMeasure": "_conformal.measures",
    "PredictionSets": "_conformal.sets",
    "Routing": "_conformal.routing",
    "TextCNN": "_models.cnn",
    "TransformerText": "_models.transformer",
    "generate_documents": "_text.documents",
    "load": "_app.saving",
    "load_reuters": "_text.reuters",
    "read_documents": "_files.reading",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from ._app.classifier import ConformalTextClassifier as ConformalTextClassifier
    from ._app.predictor import LabelSetPredictor as LabelSetPredictor
    from ._app.saving import load as load
    from ._base.checks import ConformalWarning as ConformalWarning
    from ._conformal.drift import DriftReport as DriftReport
    from ._conformal.ecoc_measure import ECOCMeasure as ECOCMeasure
    from ._conformal.forced import ForcedPrediction as ForcedPrediction
    from ._conformal.learned_measures import LikelihoodMeasure as LikelihoodMeasure
    from ._conformal.learned_measures import MahalanobisMeasure as MahalanobisMeasure
    from ._conformal.measures import Measure as Measure
    from ._conformal.measures import PowerMeasure as PowerMeasure
    from ._conformal.routing import Routing as Routing
    from ._conformal.sets import PredictionSets as PredictionSets
    from ._evaluation.evaluation import Evaluation as Evaluation
    from ._files.reading import read_documents as read_documents
    from ._models.cnn import TextCNN as TextCNN
    from ._models.ecoc import ECOCClassifier as ECOCClassifier
    from ._models.ensemble import Ensemble as Ensemble
    from ._models.linear import LinearText as LinearText
    from ._models.transformer import TransformerText as TransformerText
    from ._text.documents import Documents as Documents
    from ._text.documents import generate_documents as generate_documents
    from ._text.reuters import load_reuters as load_reuters


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'conformal_text' has no attribute {name!r}")
    return getattr(importlib.import_module(f"conformal_text.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
