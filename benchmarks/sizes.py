"""The sizes of the benchmarks, which are tiny when they only have to show that they still run."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar
from unittest.mock import patch

IS_TINY = bool(os.environ.get("BENCHMARKS_TINY"))
Size = TypeVar("Size")


def sized(full: Size, tiny: Size) -> Size:
    return tiny if IS_TINY else full


def repeats(n: int) -> range:
    """The seeds, or the turns, of something that is repeated."""
    return range(sized(n, 1))


@contextmanager
def stand_in_encoder() -> Iterator[None]:
    """A block in which every encoder's name leads to a tiny, untrained one."""
    from conformal_text._models import conventions
    from conformal_text._models.encoder import Pretrained
    from scripts.make_fixtures import tiny_encoder

    with tempfile.TemporaryDirectory() as room:
        folder = tiny_encoder(room)
        with (
            patch.object(Pretrained, "to_train", lambda *_: Pretrained.open(folder)),
            patch.object(conventions, "_fetched", lambda *_: None),
        ):
            yield
