"""The one table of PyTorch's variants: the switch that builds each, and the proof that it did.

The recipe reads it without PyTorch, so every proof is handed the ``torch`` module.
"""

import ctypes
from pathlib import Path
from typing import Any, Callable, NamedTuple

Torch = Any

GPU = ("+cuda", "+rocm")


class Feature(NamedTuple):
    description: str
    switches: tuple[str, ...]
    reported: Callable[[Torch], object]  #: true if PyTorch says that it has the feature
    works: Callable[[Torch], object] = lambda torch: True  #: true if it then does its job
    default: bool = True
    when: tuple[str, ...] = ()  #: the variant exists if any of these holds


def _defined(macro: str) -> Callable[[Torch], bool]:
    return lambda torch: f"-D{macro} " in torch.__config__.show()


def _onednn_convolves(torch: Torch) -> object:
    image, kernel = torch.randn(2, 8, 9, 9), torch.randn(4, 8, 3, 3)
    found = torch.mkldnn_convolution(image, kernel, None, (0, 0), (1, 1), (1, 1), 1)
    return torch.allclose(found.double(), torch.conv2d(image.double(), kernel.double()), atol=1e-3)


def _threads_add_up(torch: Torch) -> object:
    torch.set_num_threads(2)
    return torch.get_num_threads() == 2 and torch.arange(10**6).sum() == 499999500000


def _shares_with_numpy(torch: Torch) -> object:
    tensor = torch.zeros(3)
    tensor.numpy()[1] = 5
    return tensor[1] == 5


def _has_numpy(torch: Torch) -> bool:
    try:
        torch.zeros(1).numpy()
    except RuntimeError:
        return False
    return True


def _stores_keys(torch: Torch) -> object:
    store = torch.distributed.HashStore()
    store.set("key", "value")
    return store.get("key") == b"value"


def _gloo_reduces(torch: Torch) -> object:
    from concurrent.futures import ThreadPoolExecutor

    store, gloo = torch.distributed.HashStore(), torch.distributed.ProcessGroupGloo

    def rank(number: int) -> float:
        value = torch.tensor([number + 1.0])
        gloo(store, number, 2).allreduce([value]).wait()
        return float(value)

    with ThreadPoolExecutor(2) as ranks:
        return list(ranks.map(rank, (0, 1))) == [3, 3]


def _profiles(torch: Torch) -> object:
    with torch.autograd.profiler.profile(use_kineto=True) as profile:
        torch.ones(2).sin()
    return "aten::sin" in [event.name for event in profile.function_events]


def _quantizes_with(engine: str) -> Callable[[Torch], object]:
    def works(torch: Torch) -> object:
        if engine not in torch.backends.quantized.supported_engines:
            return not torch.cpu._is_avx2_supported() and engine == "fbgemm"
        torch.backends.quantized.engine = engine
        weight = torch.quantize_per_tensor(torch.eye(8), 1 / 64, 0, torch.qint8)
        packed = torch.ops.quantized.linear_prepack(weight, None)
        values = torch.rand(4, 8)
        return torch.allclose(
            torch.ops.quantized.linear_dynamic(values, packed), values, atol=0.05
        )

    return works


def _bypasses_malloc(torch: Torch) -> bool:
    class Totals(ctypes.Structure):
        _fields_ = (("of", ctypes.c_int * 10),)

    def taken() -> int:
        mallinfo = ctypes.CDLL(None).mallinfo
        mallinfo.restype = Totals
        totals = mallinfo().of
        return int(totals[4] + totals[7])  # mapped, and in use on the heap

    before, tensor = taken(), torch.empty(2**22)
    return bool(taken() - before < tensor.nbytes)


def _has_magma(torch: Torch) -> bool:
    """2.1 tells only once it has started a GPU."""
    if not torch.__version__.startswith("2.1."):
        return bool(getattr(torch._C, "_has_magma", False))
    libraries = Path(torch.__file__).parent.glob("lib/libtorch_cuda_linalg.so")
    return any(b"magma_sgetrf_gpu" in library.read_bytes() for library in libraries)


FEATURES = {
    "cuda": Feature("Use CUDA", ("USE_CUDA",), lambda torch: torch.version.cuda, default=False),
    # With ROCm, PyTorch reports MIOpen as cuDNN.
    "cudnn": Feature(
        "Use cuDNN",
        ("USE_CUDNN",),
        lambda torch: torch._C._has_cudnn and not torch.version.hip,
        when=("+cuda",),
    ),
    "magma": Feature("Use MAGMA", ("USE_MAGMA",), _has_magma, when=GPU),
    "nccl": Feature(
        "Use NCCL, or RCCL with ROCm",
        ("USE_NCCL", "USE_SYSTEM_NCCL"),
        lambda torch: hasattr(torch._C, "_nccl_version"),
        when=GPU,
    ),
    "rocm": Feature("Use ROCm", ("USE_ROCM",), lambda torch: torch.version.hip, default=False),
    "mkldnn": Feature(
        "Use oneDNN",
        ("USE_MKLDNN",),
        lambda torch: torch.backends.mkldnn.is_available(),
        _onednn_convolves,
    ),
    "openmp": Feature(
        "Use OpenMP",
        ("USE_OPENMP",),
        lambda torch: torch.backends.openmp.is_available(),
        _threads_add_up,
    ),
    "numpy": Feature("Share memory with NumPy", ("USE_NUMPY",), _has_numpy, _shares_with_numpy),
    # TensorPipe brings libuv, which the TCP store needs, and `import torch` expects its RPC.
    "distributed": Feature(
        "Build torch.distributed",
        ("USE_DISTRIBUTED", "USE_TENSORPIPE"),
        lambda torch: torch.distributed.is_available(),
        _stores_keys,
    ),
    "gloo": Feature(
        "Use Gloo for collectives",
        ("USE_GLOO",),
        lambda torch: torch.distributed.is_available() and torch.distributed.is_gloo_available(),
        _gloo_reduces,
        when=("+distributed",),
    ),
    "kineto": Feature(
        "Build the profiler",
        ("USE_KINETO",),
        lambda torch: torch.autograd.kineto_available(),
        _profiles,
    ),
    "fbgemm": Feature(
        "Use FBGEMM for quantized operators",
        ("USE_FBGEMM",),
        _defined("USE_FBGEMM"),
        _quantizes_with("fbgemm"),
        when=("~debian target=x86_64:",),
    ),
    "qnnpack": Feature(
        "Use QNNPACK for quantized operators",
        ("USE_PYTORCH_QNNPACK",),
        _defined("USE_PYTORCH_QNNPACK"),
        _quantizes_with("qnnpack"),
        when=("~debian",),
    ),
    "mimalloc": Feature(
        "Allocate tensors with mimalloc, which reuses their pages",
        ("USE_MIMALLOC",),
        _bypasses_malloc,
        when=("@2.6: ~wheel",),
    ),
    "valgrind": Feature(
        "Build the Callgrind hooks, from PyTorch's own headers",
        ("USE_VALGRIND",),
        lambda torch: torch._C._valgrind_supported_platform(),
        default=False,
        when=("~wheel",),
    ),
}

#: Switches that no variant turns on. Left alone, most follow what is found on the host.
ALWAYS_OFF = """
    BUILD_CAFFE2 BUILD_NVFUSER BUILD_TEST USE_CCACHE USE_CUDSS USE_CUFILE USE_CUSPARSELT
    USE_FBGEMM_GENAI USE_GFLAGS USE_GLOG USE_ITT USE_KLEIDIAI USE_MPI USE_MPS USE_MSLK
    USE_NATIVE_ARCH USE_NNPACK USE_NUMA USE_NVSHMEM USE_QNNPACK USE_ROCM_CK_SDPA USE_UCC
    USE_VULKAN USE_XCCL USE_XNNPACK USE_XPU
""".split()
