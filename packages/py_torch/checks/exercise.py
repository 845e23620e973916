"""Compares an installed PyTorch with its spec. Arguments: the version, then each variant."""

import math
import os
import sys

os.environ["GLOO_SOCKET_IFNAME"] = "lo"

import torch
from architectures import runs_on
from features import FEATURES

version, *variants = sys.argv[1:]
torch.manual_seed(0)
assert torch.__version__.partition("+")[0] == version, f"this is PyTorch {torch.__version__}"

for name, feature in FEATURES.items():
    wanted = f"+{name}" in variants
    if "+wheel" in variants and not wanted and f"~{name}" not in variants:
        continue
    reported = bool(feature.reported(torch))
    assert reported == wanted, f"{name} is {'on' if reported else 'off'}, unlike in the spec"
    assert not wanted or feature.works(torch), f"{name} is built in but gives a wrong result"

for name, _, value in (variant.partition("=") for variant in variants):
    if name.rstrip(":") in ("cuda_arch", "amdgpu_target"):
        asked = set(value.strip("'").split(","))
        flags = torch._C._cuda_getArchFlags().split()
        built = {flag.removeprefix("sm_") for flag in flags if not flag.startswith("compute_")}
        # A wheel is built for many GPUs: those of the spec must be among them.
        right = (
            all(runs_on(gpu, built) for gpu in asked) if "+wheel" in variants else built == asked
        )
        assert right, f"built for {sorted(built)}, not for {sorted(asked)}"
assert "+wheel" in variants or not torch.backends.mkl.is_available(), "MKL was picked up"

# A complex dot product is where the calling conventions of BLAS libraries differ.
vector = torch.tensor([1 + 2j, 3 - 1j])
assert torch.dot(vector, vector) == 5 - 2j, "BLAS gives a wrong complex dot product"
matrix = torch.randn(64, 64, dtype=torch.float64)
product = (matrix[:, :, None] * matrix[None]).sum(1)
assert torch.allclose(matrix @ matrix, product), "BLAS gives a wrong matrix product"
assert torch.allclose(torch.linalg.solve(matrix, product), matrix), "LAPACK gives a wrong solution"
for batch in (torch.randn(5, 40, 40).double(), torch.randn(3, 130, 130).double()):
    each = torch.stack([one.T @ one for one in batch])
    assert torch.allclose(batch.mT @ batch, each), "a batched product is wrong"

# For patches/py-torch/bernoulli-in-blocks.patch
if version == "2.6.0" and "+wheel" not in variants:
    masked, plain = (torch.Generator().manual_seed(1) for _ in range(2))
    for size in (3, 700, 5000):
        mask = torch.empty(size).bernoulli_(0.3, generator=masked)
        draws = torch.rand(size, dtype=torch.float64, generator=plain)
        assert mask.bool().equal(draws < 0.3), "dropout's mask is not the one of its seed"

# Long enough for the vector kernels, and compared with Python's own arithmetic.
numbers = list(range(-100, 100))
for dtype in (torch.int8, torch.int16, torch.int32, torch.int64):
    integers = torch.tensor(numbers, dtype=dtype)
    assert integers.sign().tolist() == [(n > 0) - (n < 0) for n in numbers], f"wrong sign: {dtype}"
    assert (integers >= 3).tolist() == [n >= 3 for n in numbers], f"wrong comparison: {dtype}"
sines = torch.tensor([math.sin(n) for n in numbers])
assert torch.allclose(torch.tensor(numbers).float().sin(), sines, atol=1e-6), "wrong sine"

points = torch.randn(128, 2)
labels = (points.prod(1) > 0).long()
network = torch.nn.Sequential(torch.nn.Linear(2, 32), torch.nn.ReLU(), torch.nn.Linear(32, 2))
for _step in range(200):
    network.zero_grad()
    loss = torch.nn.functional.cross_entropy(network(points), labels)
    loss.backward()
    for weights in network.parameters():
        weights.data -= 0.5 * weights.grad
assert loss < 0.25, f"a small network does not learn: its loss ends at {loss.item():.2f}"
print(f"PyTorch {torch.__version__} trained a small network to a loss of {loss.item():.3f}")
