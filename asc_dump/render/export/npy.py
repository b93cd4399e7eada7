"""Tensors as .npy files."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from asc_dump.records import Tensor
from asc_dump.render.export.placed import File, Placed


def npy_files(run: Iterable[Placed]) -> Iterator[File]:
    seen: Counter[str] = Counter()
    for buffer, record in run:
        if isinstance(record, Tensor):
            index = buffer.logical_block(record) or (0,)
            stem = f"desc{record.desc}_{record.core_type or 'core'}_block{index[0]}"
            content = io.BytesIO()
            np.save(content, record.array)
            yield f"{stem}_{seen[stem]}.npy", [content.getvalue()]
            seen[stem] += 1
