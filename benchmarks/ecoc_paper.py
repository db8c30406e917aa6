"""`conformal-text reproduce ecoc`: ten trials on points, and one run with seed 0 on the standard
parts of R20 and R90."""

import tempfile
from functools import partial
from typing import Any
from unittest.mock import patch

from benchmarks.sizes import IS_TINY, sized
from conformal_text._estimators import reproduce_ecoc
from conformal_text._estimators.reproduce import reproduce


def run() -> Any:
    trials = patch.object(
        reproduce_ecoc, "run_points", partial(reproduce_ecoc.run_points, trials=sized(10, 1))
    )
    with tempfile.TemporaryDirectory() as folder, trials:
        return reproduce("ecoc", folder, 1, 1, as_published=False, generated=IS_TINY)[0]
