import os
from collections.abc import Iterator
from typing import Any

from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.python import PythonPackage
from spack_repo.hpcml.build_systems import compiler_bugs, gpu, gpu_checks
from spack_repo.hpcml.build_systems.checks import Check, CheckedPackage
from spack_repo.hpcml.build_systems.edits import replace, substitute
from spack_repo.hpcml.build_systems.patches import PatchedPackage, use_patches

from spack.package import (
    EnvironmentModifications,
    SkipTest,
    default_args,
    depends_on,
    license,
    requires,
    variant,
    version,
    which_string,
)

#: Horovod's name -> recipe
FRAMEWORKS = {"pytorch": "py-torch", "tensorflow": "py-tensorflow"}


class PyHorovod(PythonPackage, CudaPackage, CheckedPackage, PatchedPackage):
    """Distributed training over MPI, for PyTorch and TensorFlow."""

    homepage = "https://horovod.ai"
    pypi = "horovod/horovod-0.28.1.tar.gz"
    import_modules = ("horovod",)

    license("Apache-2.0")

    version("0.28.1", sha256="92a43f5a94c43907a56805bad15f19700c62ffc83b7ca483f9e104e229f67ef0")

    with default_args(sticky=True):
        variant(
            "frameworks",
            default="pytorch",
            values=tuple(FRAMEWORKS),
            multi=True,
            description="The frameworks to build for",
        )
        variant("cuda", default=False, description="Exchange GPU tensors with NCCL")
        variant("rocm", default=False, description="Exchange GPU tensors with RCCL")
    gpu.architecture_variants(guess=True)
    # Builtin's dependents ask for it. It follows the GPU.
    variant("tensor_ops", default="mpi", values=("mpi", "nccl"), description="What moves tensors")
    requires("tensor_ops=mpi", when="~cuda ~rocm", msg="NCCL needs +cuda or +rocm")

    with default_args(type="build"):
        for tool in ("c", "cxx", "cmake@3.18:", "gmake", "py-setuptools"):
            depends_on(tool)
    with default_args(type=("build", "link", "run")):
        depends_on("python")
        depends_on("mpi")
        for framework, recipe in FRAMEWORKS.items():
            depends_on(recipe, when=f"frameworks={framework}")
    with default_args(type=("build", "run")):
        for needed in ("py-cloudpickle", "py-packaging", "py-psutil", "py-pyyaml"):
            depends_on(needed)
        depends_on("py-keras", when="frameworks=tensorflow")
        depends_on("py-tensorflow-estimator", when="%py-tensorflow@2.13")

    for platform, architectures in gpu.PLATFORMS.items():
        requires("tensor_ops=nccl", when=f"+{platform}", msg="a GPU build uses NCCL")
        for framework, recipe in FRAMEWORKS.items():
            gpu.forward(architectures, f"{recipe} +{platform}", when=f"frameworks={framework}")
    gpu.forward("cuda_arch", "nccl")
    gpu.depends_on_rocm()

    use_patches("py-horovod", "bind-own-data")

    def patch(self) -> None:
        # PyTorch's headers need C++17 from 2.1 on.
        for file in ("CMakeLists.txt", "horovod/torch/CMakeLists.txt"):
            replace(file, "set(CMAKE_CXX_STANDARD 14)", "set(CMAKE_CXX_STANDARD 17)")
        if self.spec.satisfies("^py-tensorflow@2.15:"):
            # Its operators for XLA include headers that TensorFlow has since moved.
            substitute("horovod/tensorflow/CMakeLists.txt", r"^list.*xla_mpi_ops.cc.*", "")
        # These follow the machine that builds. Spack's wrapper adds the target's.
        substitute("CMakeLists.txt", r"^set_build_arch_flags.*", "")
        # Before Spack's wrapper, ccache would mix up builds for two CPUs.
        substitute("CMakeLists.txt", r"^find_program\(CCACHE_PROGRAM.*", "")
        # Debug information makes the build slower and larger.
        replace("setup.py", "else 'RelWithDebInfo'", "else 'Release'")

    def switches(self) -> dict[str, str]:
        spec = self.spec
        # MPI does the work of Gloo, which would be compiled once for each framework.
        parts = {"MPI": True, "GLOO": False, "MXNET": False, "NVTX": False}
        parts.update((name.upper(), spec.satisfies(f"frameworks={name}")) for name in FRAMEWORKS)
        values = {f"HOROVOD_WITH{'' if on else 'OUT'}_{name}": "1" for name, on in parts.items()}
        values["HOROVOD_CMAKE"] = spec["cmake"].prefix.bin.cmake
        values["MAKEFLAGS"] = f"-j{gpu.jobs(spec)}"
        platform = gpu.platform_of(spec)
        if platform:
            values.update(HOROVOD_GPU=platform.upper(), HOROVOD_GPU_OPERATIONS="NCCL")
        if spec.satisfies("+cuda"):
            values.update(HOROVOD_NCCL_HOME=spec["nccl"].prefix, HOROVOD_NCCL_LINK="SHARED")
        if spec.satisfies("+rocm"):
            values["HOROVOD_ROCM_HOME"] = spec["rocm"].prefix
        # For a CUDA build of PyTorch, it compiles kernels even without NCCL.
        if spec.satisfies("+cuda") or spec.satisfies("^py-torch +cuda"):
            architectures = gpu.architectures(spec) or gpu.architectures(spec["py-torch"])
            values["HOROVOD_CUDA_HOME"] = spec["cuda"].prefix
            values["HOROVOD_BUILD_CUDA_CC_LIST"] = ",".join(architectures)
        return values

    def setup_build_environment(self, env: EnvironmentModifications) -> None:
        for name in os.environ:
            if name.startswith(("HOROVOD_", "CCL_")):
                env.unset(name)
        for name, value in self.switches().items():
            env.set(name, value)

    def flag_handler(self, name: str, flags: list[str]) -> Any:
        if name == "ldflags" and self.spec.satisfies("frameworks=tensorflow"):
            folder = self.spec["py-tensorflow"].package.site_packages / "tensorflow"
            flags.append(f"-Wl,-rpath,{folder}")
        return compiler_bugs.with_safe_flags(self.spec, name, flags), None, None

    def exercise(self) -> list[str]:
        """One rank, which needs no launcher."""
        frameworks = self.spec.variants["frameworks"].value
        return [
            self.python_path,
            self.check_file("exercise.py"),
            "1",
            gpu.platform_of(self.spec),
            *frameworks,
        ]

    def check_two_ranks(self) -> None:
        launcher = which_string("mpirun", path=self.spec["mpi"].prefix.bin)
        if not launcher:
            raise SkipTest("this MPI has no mpirun")
        python, program, _, *arguments = self.exercise()
        self.run_as_user(
            *(launcher, "-np", "2", python, program, "2", *arguments),
            # Open MPI's consent to a container's root, and to a batch job with one core.
            OMPI_ALLOW_RUN_AS_ROOT="1",
            OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
            OMPI_MCA_rmaps_base_oversubscribe="1",
            PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
        )

    def more_checks(self) -> Iterator[Check]:
        yield "allreduce", self.check_two_ranks
        yield from gpu_checks.on_gpu(
            self.spec, lambda: self.run_as_user(*self.exercise(), ON_GPU="1")
        )
