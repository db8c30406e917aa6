"""The one file that holds every measured figure."""

import json
import os
import platform
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

PATH = Path(__file__).with_name("results.json")


def read() -> dict[str, Any]:
    return json.loads(PATH.read_text(encoding="utf-8")) if PATH.exists() else {}


def write(section: str, method: str, figures: Any) -> None:
    """Replace one section, with how and on what it was measured."""
    entry = {
        "method": " ".join(method.split()),
        "hardware": _hardware(),
        "commit": _commit(),
        "figures": figures,
    }
    rounded = json.loads(
        json.dumps(entry, default=lambda value: value.tolist()),
        parse_float=lambda digits: float(f"{float(digits):.5g}"),
    )
    sections = dict(sorted((read() | {section: rounded}).items()))
    PATH.write_text(json.dumps(sections, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def _commit() -> str:
    line = ["git", "rev-parse", "--short", "HEAD"]
    return subprocess.run(
        line, cwd=PATH.parent, capture_output=True, text=True, check=True
    ).stdout.strip()


def _hardware() -> str:
    # Imported here, since torch would count in the peak memory of every benchmark's processes.
    import torch

    from conformal_text._models.encoder import has_integer_products

    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    vnni = "with" if has_integer_products(torch.device("cpu")) else "without"
    libraries = (f"{name} {version(name)}" for name in ("numba", "torch", "scikit-learn"))
    return (
        f"{os.cpu_count()} cores of {(names or [platform.processor()])[0]} {vnni} AVX-512 VNNI, "
        f"no GPU used; Python {platform.python_version()}, {', '.join(libraries)}"
    )
