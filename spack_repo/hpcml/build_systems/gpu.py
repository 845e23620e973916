"""The variants that choose a GPU, and their way to a package's dependencies."""

import functools

from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage
from spack_repo.hpcml.build_systems import host

from spack.package import (
    Spec,
    any_combination_of,
    conflicts,
    depends_on,
    determine_number_of_jobs,
    requires,
    variant,
)

#: Each platform's variant -> the variant that lists its architectures.
PLATFORMS = {"cuda": "cuda_arch", "rocm": "amdgpu_target"}
VALUES = {"cuda_arch": CudaPackage.cuda_arch_values, "amdgpu_target": ROCmPackage.amdgpu_targets}


@functools.cache
def _here(name: str) -> str:
    return ",".join(host.cuda_archs() if name == "cuda_arch" else host.amdgpu_targets())


def architecture_variant(name: str, when: str, *, guess: bool = False) -> None:
    """A directive. With ``guess``, the default is this machine's GPUs, or else the common ones.

    A recipe that others ``forward`` to has no default: Spack would add it to what they ask for.
    """
    here = _here(name)
    variant(
        name,
        values=any_combination_of(*VALUES[name]).with_default(here if guess else "none"),
        sticky=True,
        description="GPU architectures to compile for",
        when=when,
    )
    conflicts(f"{name}=none", msg=f"name your GPUs, as in {name}={here}")


def architecture_variants(*, guess: bool = False) -> None:
    """A directive, for a recipe with the variants ``cuda`` and ``rocm``."""
    for platform, name in PLATFORMS.items():
        architecture_variant(name, f"+{platform}", guess=guess)
    conflicts("+cuda +rocm", msg="+cuda is for NVIDIA's GPUs and +rocm for AMD's: choose one")


def forward(
    name: str, dependency: str, when: str = "", type: tuple[str, ...] = ("build", "link")
) -> None:
    """A directive: a dependency gets each value of ``cuda_arch`` or ``amdgpu_target``."""
    for value in VALUES[name]:
        depends_on(f"{dependency} {name}={value}", when=f"{name}={value} {when}", type=type)


def depends_on_rocm() -> None:
    """A directive. ROCmPackage would put all of builtin's ROCm recipes into every solve."""
    depends_on("rocm", type=("build", "link", "run"), when="+rocm")
    for value in VALUES["amdgpu_target"]:
        requires(f"%rocm amdgpu_target={value}", when=f"amdgpu_target={value} %rocm+source")


def platform_of(spec: Spec) -> str:
    """``cuda``, ``rocm`` or nothing."""
    return next((platform for platform in PLATFORMS if spec.satisfies(f"+{platform}")), "")


def jobs(spec: Spec, memory: int = 0) -> int:
    """As many compile jobs as the user wants and the memory, by default all of it, holds."""
    each = host.GPU_JOB_MEMORY if platform_of(spec) else host.CPU_JOB_MEMORY
    wanted = determine_number_of_jobs(parallel=True)
    return host.jobs_that_fit(wanted, each, memory or host.available_memory())


def architectures(spec: Spec) -> tuple[str, ...]:
    platform = platform_of(spec)
    return tuple(spec.variants[PLATFORMS[platform]].value) if platform else ()
