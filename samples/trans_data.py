"""ND to FRACTAL_NZ: [batch, rows, columns] becomes [batch, C1, rows padded to 16, C0], where C0 fills 32 bytes."""

import numpy as np

from asc_dump.simt import blockDim, blockIdx, gridDim, kernel, printf, threadIdx, uint_div, uint_div_magic

C0_BYTES, ROW_ALIGNMENT = 32, 16
THREADS = 512


def split(number, divisor):
    """divmod without a division, which is slow on the device."""
    value, magic, shift = divisor
    quotient = uint_div(number, magic, shift)
    return quotient, number - quotient * value


@kernel(launch_bound=THREADS)
def nd_to_nz(source, target, rows, columns, c0, padded_rows, c1):
    """Each thread takes elements of the target, so that it also writes the padding."""
    for i in range(blockIdx.x * blockDim.x + threadIdx.x, len(target), gridDim.x * blockDim.x):
        rest, inner = split(i, c0)
        rest, row = split(rest, padded_rows)
        batch, fractal = split(rest, c1)
        column = fractal * c0[0] + inner
        inside = row < rows and column < columns
        target[i] = source[(batch * rows + row) * columns + column] if inside else 0
        if inside and i % 523 == 0:
            printf("nz[%u] <- nd[%u][%u][%u]\n", i, batch, row, column)


def nz_shape(nd):
    batches, rows, columns = nd.shape
    c0 = C0_BYTES // nd.itemsize
    return batches, -(-columns // c0), -(-rows // ROW_ALIGNMENT) * ROW_ALIGNMENT, c0


def to_nz(nd, blocks=2):
    _, c1, padded_rows, c0 = shape = nz_shape(nd)
    nz = np.full(shape, 99, nd.dtype)  # not zeros, so that padding left unwritten would show
    divisors = [(value, *uint_div_magic(value)) for value in (c0, padded_rows, c1)]
    nd_to_nz[blocks, THREADS](nd.ravel(), nz.ravel(), *nd.shape[1:], *divisors)
    return nz


def to_nz_by_numpy(nd):
    batches, c1, padded_rows, c0 = nz_shape(nd)
    padded = np.zeros((batches, padded_rows, c1 * c0), nd.dtype)
    padded[:, : nd.shape[1], : nd.shape[2]] = nd
    return padded.reshape(batches, padded_rows, c1, c0).swapaxes(1, 2)


if __name__ == "__main__":
    nd = np.arange(2 * 20 * 40, dtype=np.float16).reshape(2, 20, 40)
    nz = to_nz(nd)
    np.testing.assert_array_equal(nz, to_nz_by_numpy(nd))
    print(f"ND {nd.shape} to NZ {nz.shape}: equal to numpy")
