#!/usr/bin/env python3
"""Holds torch.ops.gpuprim.blurred_grey against the same steps in PyTorch, and times both on the GPU."""
import argparse
import statistics
import sys

import torch
import torch.nn.functional as F

SIGMA, MEAN, STD = 1.5, 0.45, 0.225
RADIUS = 3
TOLERANCE = 1e-5  # Against float64, on results between -2 and 2.5.


def with_gpuprim(frames, sigma=SIGMA, std=STD):
    return torch.ops.gpuprim.blurred_grey(frames, sigma, MEAN, std)


def gaussian(dtype, device):
    offsets = torch.arange(-RADIUS, RADIUS + 1, dtype=dtype, device=device)
    return torch.softmax(-(offsets**2) / (2 * SIGMA**2), 0)


def with_torch(frames, taps):
    red, green, blue = frames.to(taps.dtype).unbind(3)
    grey = (red * 0.299).add_(green, alpha=0.587).add_(blue, alpha=0.114)
    padded = F.pad(grey[:, None], [RADIUS] * 4, mode="reflect")
    blurred = F.conv2d(F.conv2d(padded, taps.view(1, 1, 1, -1)), taps.view(1, 1, -1, 1))
    return blurred[:, 0].sub_(255 * MEAN).div_(255 * STD)


def random_frames(count, rows, cols, device):
    return torch.randint(0, 256, (count, rows, cols, 3), dtype=torch.uint8, device=device)


def report(name, passed, detail):
    print(f"{'ok  ' if passed else 'FAIL'} {name}: {detail}", flush=True)
    return passed


def agrees(name, frames, result):
    expected = with_torch(frames.cpu(), gaussian(torch.float64, "cpu"))
    if (result.shape, result.dtype, result.device) != (expected.shape, torch.float32, frames.device):
        return report(name, False, f"the result is {result.shape}, {result.dtype}, on {result.device}")
    error = (result.cpu() - expected).abs().max().item()
    return report(name, error <= TOLERANCE, f"largest error {error:.1e}")


def check_layouts(device):
    frames = random_frames(4, 150, 320, device)
    for name, view in {
        "batch": frames,
        "odd size": random_frames(3, 67, 131, device),
        "4x4": random_frames(1, 4, 4, device),
        "slice": frames[1::2, 5:140:2, 7:300],
        "expanded batch": frames[:1].expand(3, -1, -1, -1),
    }.items():
        yield agrees(f"{device}, {name}", view, with_gpuprim(view))
    shape = with_gpuprim(frames[:0]).shape
    yield report(f"{device}, empty batch", shape == (0, 150, 320), shape)


def check_refusals(device):
    frames = random_frames(2, 8, 8, device)
    for word, arguments in {
        "uint8": [frames.float()],
        "cuda or cpu": [torch.empty_like(frames, device="meta")],
        "N x H x W x 3": [frames.permute(0, 3, 1, 2)],
        "strides": [frames[:, :, ::2]],
        "step": [frames[:, :1].expand(-1, 8, -1, -1)],
        "sigma": [frames, 0.0],
        "std": [frames, SIGMA, 0.0],
    }.items():
        try:
            with_gpuprim(*arguments)
            yield report(f"{device}, refusal", False, f"no error about {word}")
        except (RuntimeError, TypeError, ValueError) as error:
            yield report(f"{device}, refusal", word in str(error), str(error).splitlines()[0])


def check_streams(device):
    frames = random_frames(2, 150, 320, device)
    late = torch.zeros_like(frames)
    with torch.cuda.device(device):
        side = torch.cuda.Stream()
        # The first round loads kernels and allocates, which may synchronise and so hide a wrong stream.
        for _ in range(2):
            result = None
            late.zero_()
            torch.cuda.synchronize()
            with torch.cuda.stream(side):
                torch.cuda._sleep(50_000_000)  # A launch on any other stream would see the zeros.
                result = with_gpuprim(late.copy_(frames))
            torch.cuda.synchronize()
        yield agrees(f"{device}, side stream", frames, result)

        late.zero_()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=side):
            result = with_gpuprim(late)
        late.copy_(frames)
        graph.replay()
        yield agrees(f"{device}, graph replay", frames, result)


def microseconds(call, repeats=10):
    """The median of five runs of calls back to back, after one call to warm up."""
    call()
    times = []
    for _ in range(5):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        for _ in range(repeats):
            call()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) * 1000 / repeats)
    return statistics.median(times)


def print_times():
    taps = gaussian(torch.float32, "cuda")
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    for shape in [(1, 1080, 1920), (16, 1080, 1920), (256, 224, 224)]:
        frames = random_frames(*shape, "cuda")
        ours = microseconds(lambda: with_gpuprim(frames))
        theirs = microseconds(lambda: with_torch(frames, taps))
        moved = frames.numel() / 3 * 7  # Three bytes in and four out.
        print(f"{'x'.join(map(str, shape)):>13}: gpuprim {ours:7.1f} us ({moved / ours / 1000:4.0f} GB/s), "
              f"eager PyTorch {theirs:8.1f} us, {theirs / ours:.1f} times as long", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libgpuprim_ops.so")
    parser.add_argument("--require-gpu", action="store_true", help="fail if only CPU tensors can be checked")
    arguments = parser.parse_args()
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if arguments.require_gpu and not gpus:
        sys.exit("PyTorch has no GPU")
    torch.ops.load_library(arguments.library)
    torch.manual_seed(1)

    results = []
    for device in ["cpu", *gpus]:
        results += [*check_layouts(device), *check_refusals(device)]
    for device in gpus:
        results += check_streams(device)
    print(f"{sum(results)} of {len(results)} checks passed", flush=True)
    if gpus:
        print_times()
    else:
        print("PyTorch has no GPU: the CUDA checks and the timing were SKIPPED")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
