"""`conformal-text reproduce ecoc`: ten trials on points, and one run with seed 0 on the standard
parts of R20 and R90."""

import tempfile
from typing import Any

from conformal_text._estimators.reproduce import reproduce


def run() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        return reproduce("ecoc", folder, 1, 1, as_published=False, generated=False)[0]
