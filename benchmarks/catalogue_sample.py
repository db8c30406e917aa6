"""The catalogue's run on 16% of its training records, of which 2,000 calibrate. The tests repeat
it, to guard the figures of the whole run."""

from typing import Any

from benchmarks.catalogue import on_a_sample


def run() -> Any:
    return {task: on_a_sample(task) for task in ("domains", "subjects")}
