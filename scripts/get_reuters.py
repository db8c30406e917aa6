"""Make the Reuters corpus available to NLTK, if there is any way to. Never fails.

After NLTK's own data path and downloader, it tries conda-forge's `nltk_data` package.
"""

import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from conformal_text import load_reuters


def from_conda(client: str) -> Path:
    """Pack the corpus into a file of our own, since NLTK refuses data that others can write."""
    home = os.environ.get("NLTK_DATA", "").split(os.pathsep)[0] or Path.home() / "nltk_data"
    target = Path(home, "corpora", "reuters.zip")
    with tempfile.TemporaryDirectory() as room:
        options = ["-y", "-q", "--no-deps", "--override-channels", "-c", "conda-forge"]
        command = [client, "create", "-p", f"{room}/data", *options, "nltk_data"]
        subprocess.run(command, check=True, timeout=1200, stdout=subprocess.DEVNULL)
        corpus = next(Path(room).rglob("reuters/cats.txt")).parent
        for folder in (target.parent.parent, target.parent):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        partial = target.with_suffix(".partial")
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in [corpus, *sorted(corpus.rglob("*"))]:
                archive.write(path, path.relative_to(corpus.parent))
        partial.chmod(0o600)
        return partial.replace(target)


if __name__ == "__main__":
    try:
        load_reuters()
    except LookupError:
        if client := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
            print("Fetching Reuters from conda-forge, once (a 500 MB package).", flush=True)
            try:
                print(f"Kept it as {from_conda(client)}.")
            except (subprocess.SubprocessError, OSError, StopIteration) as error:
                print(f"That did not work: {error}")
