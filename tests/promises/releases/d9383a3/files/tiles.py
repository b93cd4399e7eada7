"""A tiled addition that dumps its inputs (desc 0 and 1) and its result (desc 2), with a timestamp after each tile.

With --bug, block 2 leaves out the last row of its second tile. --golden FILE saves the right result.
"""

import argparse

import numpy as np

from asc_dump.simt import asc_syncthreads, blockIdx, dump_tensor, kernel, shared, threadIdx, timestamp

BLOCKS, TILES, ROWS, COLUMNS = 4, 2, 4, 8
TILE_DONE = 0x10000


@kernel
def add(x, y, out, bug, first):
    block, row, column = blockIdx.x, threadIdx.y, threadIdx.x
    total = shared((ROWS, COLUMNS), np.float16)
    for tile in range(TILES):
        rows = ROWS - 1 if bug and (block, tile) == (2, 1) else ROWS
        if row < rows:
            total[row, column] = x[block, tile, row, column] + y[block, tile, row, column]
        asc_syncthreads()
        out[block, tile, row, column] = total[row, column]
        if row == column == 0:
            dump_tensor(x[block, tile], 0)
            dump_tensor(y[block, tile], 1)
            dump_tensor(total.reshape(-1)[:first] if first else total, 2)
            timestamp(TILE_DONE + tile)
        asc_syncthreads()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--bug", action="store_true")
parser.add_argument("--first", type=int, default=0, metavar="N", help="dump only so many values of each result")
parser.add_argument("--output", metavar="FILE", help="save the result: as .npy, or raw if FILE ends in .bin")
parser.add_argument("--golden", metavar="FILE")
options = parser.parse_args()

x = np.arange(BLOCKS * TILES * ROWS * COLUMNS, dtype=np.float16).reshape(BLOCKS, TILES, ROWS, COLUMNS)
y = np.full_like(x, 0.5)
out = np.zeros_like(x)
add[BLOCKS, (COLUMNS, ROWS)](x, y, out, options.bug, options.first)
for path, array in ((options.output, out), (options.golden, x + y)):
    if path and path.endswith(".bin"):
        array.tofile(path)
    elif path:
        np.save(path, array)
