import os
from collections.abc import Iterator

from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.hpcml.build_systems import gpu, gpu_checks
from spack_repo.hpcml.build_systems.checks import Check, CheckedPackage
from spack_repo.hpcml.build_systems.downloads import debian_url
from spack_repo.hpcml.build_systems.patches import PatchedPackage, use_patches

from spack.package import (
    Executable,
    InstallError,
    LibraryList,
    conflicts,
    default_args,
    depends_on,
    find_libraries,
    get_cmake_prefix_path,
    install,
    license,
    mkdirp,
    run_after,
    variant,
    version,
)


class Magma(CMakePackage, CudaPackage, CheckedPackage, PatchedPackage):
    """Dense and sparse linear algebra on GPUs."""

    homepage = "https://icl.utk.edu/magma/"
    url = "https://icl.utk.edu/projectsfiles/magma/downloads/magma-2.10.0.tar.gz"
    build_targets = ("magma", "magma_sparse")

    license("BSD-3-Clause")

    version("2.10.0", sha256="ea0c57fcb64ac2fd7ffe8f02d8fe18f07055c5b7fba0164f565d1e3a85148fb5")
    version(
        "2.9.0-ds",
        sha256="1b1a65d941dc37890958964652bd606e1c3f7876fd3015f068cc918ba530d12d",
        url=debian_url("magma_2.9.0+ds.orig.tar.xz", area="contrib"),
    )
    version("2.9.0", sha256="ff77fd3726b3dfec3bfb55790b06480aa5cc384396c2db35c56fdae4a82c641c")
    version("2.7.2", sha256="729bc1a70e518a7422fe7a3a54537a4741035a77be3349f66eac5c362576d560")

    # Not sticky, so that +rocm turns it off.
    variant("cuda", default=True, description="Use CUDA")
    with default_args(sticky=True):
        variant("rocm", default=False, description="Use ROCm")
        variant("fortran", default=True, description="Build the Fortran modules")
        variant("shared", default=True, description="Build shared libraries, not static ones")
    gpu.architecture_variants()

    with default_args(type="build"):
        depends_on("c")
        depends_on("cxx")
        depends_on("fortran", when="+fortran")
        depends_on("cmake@3.18:")
        # CMake 4 has dropped the old form of policy CMP0037, which these ask for.
        depends_on("cmake@:3", when="@:2.9")
    depends_on("blas")
    depends_on("lapack")
    gpu.depends_on_rocm()

    conflicts("~cuda ~rocm", msg="MAGMA runs on a GPU: choose +cuda or +rocm")
    conflicts("%cuda@12.6:", when="@2.7", msg="CUDA 12.6 and newer need magma@2.9:")
    conflicts("%rocm@6:", when="@2.7", msg="ROCm 6 and newer need magma@2.9:")
    conflicts("%rocm@7:", when="@2.9", msg="ROCm 7 needs magma@2.10:")

    use_patches("magma", "cuda-13-clock-rate")

    def switches(self) -> dict[str, object]:
        spec = self.spec
        architectures = gpu.architectures(spec)
        settings: dict[str, object] = {
            "MAGMA_ENABLE_CUDA": spec.satisfies("+cuda"),
            "MAGMA_ENABLE_HIP": spec.satisfies("+rocm"),
            "USE_FORTRAN": spec.satisfies("+fortran"),
            "BUILD_SHARED_LIBS": spec.satisfies("+shared"),
            "CMAKE_POSITION_INDEPENDENT_CODE": True,
            # Or the install would compile some 500 test programs.
            "CMAKE_SKIP_INSTALL_ALL_DEPENDENCY": True,
        }
        if spec.satisfies("+cuda"):
            settings["CMAKE_CUDA_COMPILER"] = spec["cuda"].prefix.bin.nvcc
            settings["CMAKE_CUDA_ARCHITECTURES"] = architectures
            settings["GPU_TARGET"] = " ".join(f"sm_{name}" for name in architectures)
            # With several architectures, the library would outgrow what the linker can address.
            settings["CMAKE_CUDA_FLAGS"] = "-Xfatbin=-compress-all"
            if spec.satisfies("@2.7"):  # It finds the oldest only among the GPUs that it knows.
                settings["MIN_ARCH"] = 10 * min(int(name.rstrip("af")) for name in architectures)
        else:
            settings["CMAKE_CXX_COMPILER"] = spec["rocm"].prefix.bin.hipcc
            settings["ROCM_CORE"] = spec["rocm"].prefix
            # MAGMA never hands its own GPU_TARGET to the compiler. HIP's CMake files read these.
            for name in ("GPU_TARGET", "GPU_TARGETS", "AMDGPU_TARGETS"):
                settings[name] = architectures
        return settings

    def cmake_args(self) -> list[str]:
        return [
            self.define("LAPACK_LIBRARIES", self.spec["lapack"].libs + self.spec["blas"].libs),
            # MAGMA appends /opt/rocm, which would come before Spack's environment variable.
            self.define("CMAKE_PREFIX_PATH", get_cmake_prefix_path(self)),
            *(self.define(name, value) for name, value in self.switches().items()),
        ]

    @property
    def libs(self) -> LibraryList:
        return find_libraries("libmagma", self.prefix.lib, shared=self.spec.satisfies("+shared"))

    @run_after("build")
    def install_extras(self) -> None:
        mkdirp(self.prefix.include, self.prefix.libexec)
        # Builtin's recipe installs these private headers, so its dependents may use them.
        for header in ("magma_internal.h", "magma_threadsetting.h", "pthread_barrier.h"):
            install(f"control/{header}", self.prefix.include)
        install("magmablas/atomics.cuh", self.prefix.include)

    def prepare_checks(self) -> None:
        """The program is installed, so that a GPU node needs no compiler to run it."""
        if self.spec.satisfies("+cuda"):
            flags = ["-lcublas", "-lcusparse", "-lcudart", f"-L{self.spec['cuda'].prefix.lib64}"]
        else:
            flags = ["-lhipblas", "-lhipsparse", "-lamdhip64", "-D__HIP_PLATFORM_AMD__"]
        libraries = [*self.libs, *self.spec["lapack"].libs, *self.spec["blas"].libs]
        source = [self.check_file("check.cpp"), f"-I{self.prefix.include}", "-DADD_", "-fopenmp"]
        Executable(os.environ["CXX"])(*source, *libraries, *flags, "-o", self.exercise()[0])

    def exercise(self) -> list[str]:
        return [self.prefix.libexec.join("magma-check"), str(self.version.up_to(3))]

    def more_checks(self) -> Iterator[Check]:
        yield "fortran", self.check_fortran
        yield "architectures", lambda: gpu_checks.require_architectures(self.libs[0], self.spec)
        yield from gpu_checks.on_gpu(self.spec, lambda: self.run_as_user(*self.exercise(), "gpu"))

    def check_fortran(self) -> None:
        found = os.path.exists(self.prefix.include.join("magma.mod"))
        if found != self.spec.satisfies("+fortran"):
            raise InstallError(f"fortran is {'on' if found else 'off'}, unlike in the spec")
