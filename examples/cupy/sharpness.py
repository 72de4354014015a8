"""Compiles sharpness.cu at run time with CuPy, runs it, and compares the result with CuPy's own arithmetic."""

from pathlib import Path

import cupy as cp

HERE = Path(__file__).resolve().parent
TILE_ROWS, TILE_COLS, THREADS = 32, 128, 256

kernel = cp.RawKernel(
    (HERE / "sharpness.cu").read_text(encoding="utf-8"),
    "sharpnessOfBgr",
    options=("-std=c++20", f"-I{HERE.parents[1] / 'include'}", f"-I{HERE.parent}"),
)


def sharpness(bgr: cp.ndarray) -> cp.ndarray:
    """The sum of the squared Laplacians in each tile of an image of rows x cols x 3 bytes."""
    if bgr.dtype != cp.uint8 or bgr.ndim != 3 or bgr.shape[2] != 3 or bgr.size == 0:
        raise ValueError(f"expected rows x cols x 3 bytes, not {bgr.shape} of {bgr.dtype}")
    rows, cols, _ = bgr.shape
    tiles = cp.empty((-(-rows // TILE_ROWS), -(-cols // TILE_COLS)), cp.float32)
    kernel(tiles.shape[::-1], (THREADS,), (cp.ascontiguousarray(bgr), cp.int32(rows), cp.int32(cols), tiles))
    return tiles


def main() -> None:
    bgr = cp.random.default_rng(1).integers(0, 256, (1080, 1921, 3)).astype(cp.uint8)
    tiles = sharpness(bgr)

    gray = ((bgr * cp.array([3735, 19235, 9798])).sum(axis=2) + (1 << 14)) >> 15
    edged = cp.pad(gray, 1, mode="reflect")
    squares = (edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:] - 4 * gray) ** 2
    squares = cp.pad(squares, ((0, -gray.shape[0] % TILE_ROWS), (0, -gray.shape[1] % TILE_COLS)))
    expected = squares.reshape(tiles.shape[0], TILE_ROWS, tiles.shape[1], TILE_COLS).sum(axis=(1, 3))
    cp.testing.assert_allclose(tiles, expected, rtol=1e-5)
    print(f"{tiles.size} tiles agree with CuPy")


if __name__ == "__main__":
    main()
