"""What the checks of a GPU build need to know."""

import mmap
import re
from collections.abc import Iterator
from typing import Callable

from spack_repo.hpcml.build_systems import gpu, host
from spack_repo.hpcml.build_systems.checks import Check
from spack_repo.hpcml.build_systems.for_checks.architectures import runs_on

from spack.package import InstallError, SkipTest, Spec, which


def _cuda_code(library: str, spec: Spec) -> set[str]:
    lister = which("cuobjdump", path=spec["cuda"].prefix.bin)
    if not lister:
        raise SkipTest("the CUDA toolkit's cuobjdump is not on this machine")
    listing = lister("--list-elf", library, output=str, error=str, fail_on_error=False)
    return set(re.findall(r"\.sm_(\w+)\.cubin", listing))


def _rocm_code(library: str) -> set[str]:
    with open(library, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        names = re.findall(rb"hipv4-amdgcn-amd-amdhsa--(gfx[0-9a-f]+(?::xnack[+-])?)", data)
        if not names and data.find(b"CCOB") >= 0:
            raise SkipTest("the library's GPU code is compressed")
    return {name.decode() for name in names}


def require_architectures(library: str, spec: Spec) -> None:
    """Fail unless a library holds code for the spec's GPUs, and for no others."""
    built = _cuda_code(library, spec) if spec.satisfies("+cuda") else _rocm_code(library)
    # cuobjdump drops the f of a family, such as 100f.
    asked = {re.sub(r"^(\d+)f$", r"\1", name) for name in gpu.architectures(spec)}
    if built != asked:
        raise InstallError(f"{library} is built for {sorted(built)}, not for {sorted(asked)}")


def on_gpu(spec: Spec, check: Callable[[], None]) -> Iterator[Check]:
    """The check ``gpu`` of a GPU build. It is not run unless every GPU here can run its code."""

    def guarded() -> None:
        here = [arch for _, arch in host.gpus()] if spec.satisfies("+cuda") else host.amd_gpus()
        if not here:
            raise SkipTest("this machine has no GPU for it")
        if not all(runs_on(found, gpu.architectures(spec)) for found in here):
            raise SkipTest(f"it is not built for this machine's GPU, {', '.join(here)}")
        check()

    if gpu.platform_of(spec):
        yield "gpu", guarded
