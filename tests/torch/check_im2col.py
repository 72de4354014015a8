#!/usr/bin/env python3
"""Holds gridIm2col and gridCol2im against PyTorch's unfold and fold, and times cuDNN on the layers of conv_im2col."""
import argparse
import ctypes
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import torch
import torch.nn.functional as F

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TYPES = [torch.float32, torch.float16, torch.bfloat16, torch.float64]  # In the order of bindings.cu.
BITS = {2: torch.int16, 4: torch.int32, 8: torch.int64}

# As in examples/im2col/geometry.cpp: filters, kernel, stride and groups, from 8 images of 3 x 416 x 416.
NETWORK = [(16, 3, 1, 1), (32, 3, 2, 1), (64, 3, 2, 1), (128, 3, 2, 1), (256, 3, 2, 1), (512, 3, 2, 1),
           (512, 3, 1, 4), (1024, 3, 1, 1), (256, 1, 1, 1)]


class Axis(NamedTuple):
    """gpuprim::PatchAxis"""

    kernel: int
    stride: int
    before: int
    after: int
    dilation: int


class Geometry(NamedTuple):
    batch: int
    channels: int
    rows: int
    cols: int
    y: Axis
    x: Axis

    def window(self):
        y, x = self.y, self.x
        return dict(kernel_size=(y.kernel, x.kernel), dilation=(y.dilation, x.dilation), stride=(y.stride, x.stride))

    # PyTorch pads both ends alike, so the padding is added and removed outside.
    def unfold(self, images):
        return F.unfold(F.pad(images, (self.x.before, self.x.after, self.y.before, self.y.after)), **self.window())

    def fold(self, columns):
        y, x = self.y, self.x
        padded = F.fold(columns, (y.before + self.rows + y.after, x.before + self.cols + x.after), **self.window())
        return padded[:, :, y.before:y.before + self.rows, x.before:x.before + self.cols]

    def nhwc_columns(self, columns):
        """From (channel, tap) x patch to patch x (tap, channel)."""
        patches = columns.shape[2]
        split = columns.reshape(self.batch, self.channels, -1, patches)
        return split.permute(0, 3, 2, 1).reshape(self.batch, patches, -1)


def random_geometry(rng):
    def axis():
        kernel, dilation = rng.choice([1, 2, 3, 3, 4, 5, 7]), rng.choice([1, 1, 2, 3])
        before, after = rng.randint(0, 4), rng.randint(0, 4)
        smallest = max(1, dilation * (kernel - 1) + 1 - before - after)
        size = smallest + rng.randint(0, rng.choice([3, 20, 70]))
        return size, Axis(kernel, rng.choice([1, 1, 2, 3, 4]), before, after, dilation)

    (rows, y), (cols, x) = axis(), axis()
    return Geometry(rng.randint(1, 4), rng.choice([1, 2, 3, 4, 5, 8, 16]), rows, cols, y, x)


def build(nvcc, folder):
    library = Path(folder) / "bindings.so"
    architecture = "-arch=sm_%d%d" % torch.cuda.get_device_capability()
    subprocess.run([nvcc, "-std=c++20", architecture, "-shared", "-Xcompiler=-fPIC", f"-I{ROOT / 'include'}",
                    f"-I{ROOT / 'examples'}", HERE / "bindings.cu", "-o", library], check=True)
    function = ctypes.CDLL(str(library)).runPatches
    function.argtypes = [ctypes.POINTER(ctypes.c_int)] + 3 * [ctypes.c_void_p]
    return function


def run(function, geometry, source, shape, interleaved, adjoint):
    source = source.contiguous()
    result = torch.full(shape, float("nan"), dtype=source.dtype, device=source.device)
    images, columns = (result, source) if adjoint else (source, result)
    call = [TYPES.index(source.dtype), interleaved, adjoint, *geometry[:4], *geometry.y, *geometry.x]
    stream = torch.cuda.current_stream().cuda_stream
    if function((ctypes.c_int * len(call))(*call), images.data_ptr(), columns.data_ptr(), stream) != 0:
        sys.exit(f"the call failed for {geometry}")
    return result


def differences(function, geometry, dtype):
    """Names the calls that disagree with PyTorch."""
    images = torch.randn(geometry[:4], dtype=dtype, device="cuda")
    unfolded = geometry.unfold(images)
    columns = torch.randn_like(unfolded)
    folded = geometry.fold(columns.double())
    # Each addition rounds, in float or double, and so does the store, where a half may be subnormal.
    stored = torch.finfo(dtype)
    sum_eps = min(stored.eps, torch.finfo(torch.float32).eps)
    allowed = geometry.y.kernel * geometry.x.kernel * sum_eps * geometry.fold(columns.double().abs())
    allowed = allowed + stored.eps * (folded.abs() + stored.tiny)

    for interleaved, layout in enumerate(["NCHW", "NHWC"]):
        if interleaved:
            images, folded, allowed = (tensor.permute(0, 2, 3, 1) for tensor in (images, folded, allowed))
            unfolded, columns = geometry.nhwc_columns(unfolded), geometry.nhwc_columns(columns)
        bits = BITS[images.element_size()]
        ours = run(function, geometry, images, unfolded.shape, interleaved, 0)
        if not torch.equal(ours.view(bits), unfolded.view(bits)):
            yield f"gridIm2col {layout}"
        ours = run(function, geometry, columns, images.shape, interleaved, 1)
        if not ((ours.double() - folded).abs() <= allowed).all():
            yield f"gridCol2im {layout}"


def microseconds(call, repeats=20):
    for _ in range(3):
        call()
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    start.record()
    for _ in range(repeats):
        call()
    stop.record()
    stop.synchronize()
    return start.elapsed_time(stop) * 1e3 / repeats


def time_cudnn():
    torch.backends.cudnn.benchmark = True
    print(f"cuDNN {torch.backends.cudnn.version()} conv2d without bias, float32 NCHW, in us")
    print(f"{'layer':36} {'TF32 off':>9} {'TF32 on':>9}")
    images = torch.randn(8, 3, 416, 416, device="cuda")
    for filters, kernel, stride, groups in NETWORK:
        batch, channels, rows, cols = images.shape
        weights = torch.randn(filters, channels // groups, kernel, kernel, device="cuda")

        def convolve():
            return F.conv2d(images, weights, stride=stride, padding=kernel // 2, groups=groups)

        times = []
        for tf32 in (False, True):
            torch.backends.cudnn.allow_tf32 = tf32
            times.append(microseconds(convolve))
        name = f"n{batch} c{channels} {rows}x{cols} f{filters} k{kernel} s{stride} p{kernel // 2}"
        name += f" g{groups}" if groups > 1 else ""
        print(f"{name:36} {times[0]:9.1f} {times[1]:9.1f}")
        images = torch.randn_like(convolve())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nvcc", default="nvcc")
    parser.add_argument("--geometries", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("PyTorch has no GPU")
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}", flush=True)

    rng = random.Random(arguments.seed)
    torch.manual_seed(arguments.seed)
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        function = build(arguments.nvcc, folder)
        for _ in range(arguments.geometries):
            geometry = random_geometry(rng)
            for dtype in TYPES:
                for call in differences(function, geometry, dtype):
                    failures += 1
                    print(f"{call} differs for {dtype}, {geometry}")
    print(f"{arguments.geometries} geometries, {len(TYPES)} types, 2 layouts: {failures} differences", flush=True)
    time_cudnn()
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
