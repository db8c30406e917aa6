"""Run `survey_to_report` with Windows' builds of Python and of every dependency, under Wine.

It needs Debian's wine64, binutils-mingw-w64-x86-64 and chromium, and micromamba. Wine refuses to
rename or delete an open file, as Windows does.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.survey_to_report import check

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".cache/windows"
LINKER = "x86_64-w64-mingw32-ld"
# Wine 8 lacks the library from which wheels that are written in Rust take random bytes.
RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
SETTINGS = {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDEBUG": "-all",
    "WINEPATH": f"Z:{HOME}/python;Z:{HOME}/python/Library/bin",
    "WINEDLLOVERRIDES": "ucrtbase=n;winedbg.exe=d",  # NumPy needs Microsoft's own C library
    "KMP_AFFINITY": "disabled",  # Wine 8 lacks the call with which torch pins its threads
    "PYTHONPATH": f"Z:{HOME}/packages;Z:{ROOT}",
    "NUMBA_CACHE_DIR": f"Z:{HOME}/kernels",
    "PYTHONPYCACHEPREFIX": f"Z:{HOME}/bytecode",
}


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=ROOT)


def install() -> None:
    if missing := [name for name in ("wine", "micromamba", LINKER) if not shutil.which(name)]:
        sys.exit(f"{', '.join(missing)} must be on PATH.\n{__doc__}")
    if not (HOME / "python/python.exe").exists():
        where = "-p", HOME / "python", "--platform", "win-64"
        run("micromamba", "create", "-y", "-q", *where, "-c", "conda-forge", "python=3.11")
    (HOME / "random.def").write_text(RANDOM_BYTES)
    run(
        LINKER,
        "--shared",
        "-e",
        "0",
        "-o",
        HOME / "python/bcryptprimitives.dll",
        HOME / "random.def",
    )
    run(
        *(sys.executable, "-m", "uv", "pip", "install", "-q", "--target", HOME / "packages"),
        *("--python-platform", "windows", "--python-version", "3.11", "--only-binary", ":all:"),
        *("-c", "constraints.txt", "-r", "pyproject.toml", "--extra", "serve", "--extra", "stats"),
    )


if __name__ == "__main__":
    install()
    with tempfile.TemporaryDirectory() as folder:
        try:
            check(["wine", str(HOME / "python/python.exe")], SETTINGS, Path(folder))
        finally:
            subprocess.run(["wineserver", "--kill"], env=os.environ | SETTINGS)
