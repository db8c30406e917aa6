"""TIB-SID's domains, replayed through the command line. A model is trained on 3,000 records from
before 2006. Each later year brings 2,000 records, answered with `--label-error 0.1 --min-recall 0.8
--audit 0.25`. The catalogue's own labels stand in for reviewers, on the check and audit rows only.
After each year the loop runs `monitor`, and trains on the first file and all the sheets with
`--calibration-size 1000`. Both models are judged on all of a year's records, before they see
them."""

import json
import tempfile
from contextlib import chdir
from typing import Any

import numpy as np
import pandas as pd
from click.testing import CliRunner

from benchmarks.corpora import catalogue
from benchmarks.fitted import asked, label_figures
from benchmarks.sizes import sized
from conformal_text import load
from conformal_text._cli.cli import commands
from conformal_text._sheets.sheet import VERDICT

QUESTION = "--label-error 0.1 --min-recall 0.8 --audit 0.25"

HELD = sized(1000, 40)


def _run(line: str) -> str:
    result = CliRunner().invoke(commands, line, catch_exceptions=False)
    assert result.exit_code in (0, 3), result.output
    return result.stdout


def run() -> Any:
    records, rng, found = catalogue("train", "domains"), np.random.default_rng(0), []
    years = np.array(records.groups, float)
    records.groups = None
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        records[rng.permutation(np.flatnonzero(years < 2006))[:3000]].to_frame().to_parquet(
            "first.parquet"
        )
        _run("train first.parquet -o loop.ctm")
        alone, sheets = load("loop.ctm"), []
        for year in sized(range(2006, 2024), [2018]):
            batch = records[rng.permutation(np.flatnonzero(years == year))[:2000]]
            batch.to_frame()[["text"]].to_parquet("new.parquet")
            sheets.append(f"{year}.parquet")
            _run(f"predict loop.ctm new.parquet -o {sheets[-1]} {QUESTION} --seed {year}")
            sheet = pd.read_parquet(sheets[-1])
            sheet[VERDICT] = np.where(
                sheet.action == "filed", "", list(map("; ".join, batch.labels))
            )
            sheet.to_parquet(sheets[-1])
            models = {"loop": load("loop.ctm"), "alone": alone}
            row = {
                name: label_figures(asked(model, batch.texts), batch.labels, 0.1, 0.8)
                for name, model in models.items()
            }
            status = json.loads(_run(f"monitor loop.ctm {sheets[-1]} --json"))["status"]
            found.append(
                row
                | {"year": year, "monitor": status, "reviewed": np.mean(sheet.action != "filed")}
            )
            _run(f"train first.parquet {' '.join(sheets)} -o loop.ctm --calibration-size {HELD}")
    return found
