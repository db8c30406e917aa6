__version__ = "0.3.0"

import importlib
from typing import TYPE_CHECKING

__doc__ = "Multi-label text classification with honest error guarantees."

# Names are imported on first use, so that importing the package loads neither torch nor numba.
_HOMES = {
    "Advised": "_models.advised",
    "Agreement": "_results.agreement",
    "Asked": "_coding.asking",
    "Assessment": "_estimators.assessment",
    "ConformalTextClassifier": "_estimators.classifier",
    "ConformalWarning": "_base.checks",
    "Cost": "_coding.mode",
    "DescribedText": "_models.described",
    "Documents": "_text.documents",
    "DriftReport": "_guarantees.drift",
    "ECOCClassifier": "_models.ecoc",
    "ECOCMeasure": "_measures.learned_measures",
    "Ensemble": "_models.ensemble",
    "Evaluation": "_estimators.evaluation",
    "FileLayout": "_text.documents",
    "ForcedPrediction": "_guarantees.sets",
    "LabelRouting": "_guarantees.label_routing",
    "LabelSetPredictor": "_estimators.predictor",
    "LikelihoodMeasure": "_measures.learned_measures",
    "LinearText": "_models.linear",
    "MahalanobisMeasure": "_measures.learned_measures",
    "Measure": "_measures.measures",
    "PowerMeasure": "_measures.measures",
    "PredictionSets": "_guarantees.sets",
    "Project": "_project.project",
    "ProjectStatus": "_coding.status",
    "ReviewBatch": "_project.batches",
    "Routing": "_guarantees.routing",
    "TextCNN": "_models.cnn",
    "TransformerText": "_models.transformer",
    "Triage": "_guarantees.triage",
    "assess": "_estimators.assessing",
    "find_label_errors": "_estimators.label_errors",
    "generate_documents": "_text.documents",
    "load": "_estimators.predictor",
    "load_reuters": "_text.reuters",
    "read_documents": "_sheets.labelled_files",
    "with_answers": "_text.label_cells",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from ._base.checks import ConformalWarning as ConformalWarning
    from ._coding.asking import Asked as Asked
    from ._coding.mode import Cost as Cost
    from ._coding.status import ProjectStatus as ProjectStatus
    from ._estimators.assessing import assess as assess
    from ._estimators.assessment import Assessment as Assessment
    from ._estimators.classifier import ConformalTextClassifier as ConformalTextClassifier
    from ._estimators.evaluation import Evaluation as Evaluation
    from ._estimators.label_errors import find_label_errors as find_label_errors
    from ._estimators.predictor import LabelSetPredictor as LabelSetPredictor
    from ._estimators.predictor import load as load
    from ._guarantees.drift import DriftReport as DriftReport
    from ._guarantees.label_routing import LabelRouting as LabelRouting
    from ._guarantees.routing import Routing as Routing
    from ._guarantees.sets import ForcedPrediction as ForcedPrediction
    from ._guarantees.sets import PredictionSets as PredictionSets
    from ._guarantees.triage import Triage as Triage
    from ._measures.learned_measures import ECOCMeasure as ECOCMeasure
    from ._measures.learned_measures import LikelihoodMeasure as LikelihoodMeasure
    from ._measures.learned_measures import MahalanobisMeasure as MahalanobisMeasure
    from ._measures.measures import Measure as Measure
    from ._measures.measures import PowerMeasure as PowerMeasure
    from ._models.advised import Advised as Advised
    from ._models.cnn import TextCNN as TextCNN
    from ._models.described import DescribedText as DescribedText
    from ._models.ecoc import ECOCClassifier as ECOCClassifier
    from ._models.ensemble import Ensemble as Ensemble
    from ._models.linear import LinearText as LinearText
    from ._models.transformer import TransformerText as TransformerText
    from ._project.batches import ReviewBatch as ReviewBatch
    from ._project.project import Project as Project
    from ._results.agreement import Agreement as Agreement
    from ._sheets.labelled_files import read_documents as read_documents
    from ._text.documents import Documents as Documents
    from ._text.documents import FileLayout as FileLayout
    from ._text.documents import generate_documents as generate_documents
    from ._text.label_cells import with_answers as with_answers
    from ._text.reuters import load_reuters as load_reuters


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'conformal_text' has no attribute {name!r}")
    return getattr(importlib.import_module(f"conformal_text.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
