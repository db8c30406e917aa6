"""Classes as a user would write them. Saved fixtures name this module, so it must stay as it is."""

import numpy as np

from conformal_text import ECOCMeasure, LikelihoodMeasure, LinearText, Measure


class OwnLikelihood(LikelihoodMeasure):
    """Its fitted state holds objects of the package's private classes."""


class OwnChannel(ECOCMeasure):
    pass


class OwnLinear(LinearText):
    pass


class OwnCosts(Measure):
    def label_costs(self, probabilities):
        return 1 - probabilities, 2 * probabilities


class OwnScore(Measure):
    def score(self, probabilities, label_sets):
        return np.abs(label_sets - probabilities).max(axis=1)
