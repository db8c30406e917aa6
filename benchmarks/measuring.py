"""Clocks and memory meters."""

import multiprocessing
import os
import resource
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.sizes import IS_TINY, repeats


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def on_processor(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The result of `work`, and the processor time that it took, summed over the cores."""
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def race(rivals: dict[str, Callable[[], Any]], rounds: int) -> dict[str, float]:
    """The median time of each. They take turns, so a slow spell of the machine hits them all."""
    times = [{name: seconds(work) for name, work in rivals.items()} for _ in repeats(rounds)]
    return {name: statistics.median(turn[name] for turn in times) for name in rivals}


@contextmanager
def no_stored_vectors() -> Iterator[None]:
    """Make encoders work afresh."""
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, CONFORMAL_TEXT_VECTORS=f"{folder}/vectors"),
    ):
        yield


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # unlike getrusage, this does not inherit the parent's peak
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1000
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def alone(work: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
    """Run `work` in a new process, and add that process's peak memory to its result."""
    if IS_TINY:  # starting a process would take longer than the work
        return _with_peak(work, *arguments)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def _with_peak(work: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
    warnings.simplefilter("ignore")
    return work(*arguments) | {"peak_mb": peak_megabytes()}
