"""Measure everything, or the sections named: python -m benchmarks [SECTION ...].

With BENCHMARKS_TINY set, each section runs once at a tiny size, and no figure is kept.
"""

import importlib
import sys
import time
import warnings
from contextlib import nullcontext

from benchmarks import results
from benchmarks.sizes import IS_TINY, stand_in_encoder
from conformal_text import ConformalWarning

SECTIONS = [
    "conformal_paper",
    "ecoc_paper",
    "defaults",
    "shuffled",
    "controllers",
    "ordinary",
    "small_data",
    "unopened",
    "best_model",
    "piles",
    "default_model",
    "certificates",
    "slips",
    "planner",
    "counts",
    "margins",
    "margin_coverage",
    "groups",
    "coders",
    "parents",
    "seeking",
    "waits",
    "second_waves",
    "strong_answers",
    "first_reading",
    "topics",
    "unread",
    "cascade_peer",
    "few_examples",
    "large_projects",
    "keys",
    "review_page",
    "bounds",
    "suspects",
    "alarms",
    "loop",
    "server",
    "catalogue",
    "subject_clues",
    "rare_labels",
    "encoders",
    "models",
    "strongest",
    "encoder_speed",
    "cnn_step",
    "search",
    "scale",
    "pipeline",
    "streaming",
]

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"No section is called {', '.join(unknown)}; there are {', '.join(SECTIONS)}.")
    warnings.simplefilter("ignore", ConformalWarning)  # drift and truncation are recorded
    for name in sys.argv[1:] or SECTIONS:
        module, start = importlib.import_module(f"benchmarks.{name}"), time.perf_counter()
        with stand_in_encoder() if IS_TINY else nullcontext():
            figures = module.run()
        if not IS_TINY:
            results.write(name, module.__doc__ or "", figures)
        print(f"{name}: {time.perf_counter() - start:.0f} s", flush=True)
