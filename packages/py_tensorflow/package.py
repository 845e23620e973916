import os
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.python import PythonPackage
from spack_repo.hpcml.build_systems import gpu, gpu_checks, linkage
from spack_repo.hpcml.build_systems.checks import Check
from spack_repo.hpcml.build_systems.edits import substitute
from spack_repo.hpcml.build_systems.wheels import ChosenDownload, Download, Wheels
from spack_repo.hpcml.packages.py_tensorflow import bazel, libraries

from spack.package import (
    EnvironmentModifications,
    Executable,
    Prefix,
    Spec,
    conflicts,
    default_args,
    depends_on,
    license,
    patch,
    requires,
    variant,
    version,
    when,
    working_dir,
)

WHEELS = Wheels(__file__)
PACKAGER = "tensorflow/tools/pip_package"

#: ROCm is maintained in AMD's fork.
ROCM_SOURCE = {
    "url": "https://github.com/ROCm/tensorflow-upstream/archive/refs/tags/v2.20.0-rocm-enhanced.tar.gz",
    "sha256": "1db75eb24f617ac0b1aea417c294cbdf98ec7ede3cb2957e07c1e9f8eefa8713",
}

#: Dependency -> its versions for 2.13 and for 2.20, from tools/pip_package/setup.py.
BOUNDS = {
    "py-absl-py": ("1:", "1:"),
    "py-astunparse": ("1.6:", "1.6:"),
    "py-flatbuffers": ("23.1.21:", "24.3.25:"),
    # Upstream stops at 0.4.0 and took 0.5.3 in 2.14. SciPy's build needs 0.5.
    "py-gast": ("0.5.3:0.5", "0.5.3:"),
    "py-google-pasta": ("0.1.1:", "0.1.1:"),
    "py-grpcio": ("1.24.3:1", "1.24.3:1"),
    "py-h5py": ("2.9:", "3.11:"),
    # Upstream stops at 1.24.3, the newest of its day. NumPy 1 kept its binary interface.
    "py-numpy": ("1.22:1.26", "1.26:"),
    "py-opt-einsum": ("2.3.2:", "2.3.2:"),
    # Older ones can be built on the C++ library, whose messages then clash with TensorFlow's.
    "py-protobuf": ("4.21.6:4", "5.28:"),
    "py-six": ("1.12:", "1.12:"),
    "py-tensorboard": ("2.13", "2.20"),
    "py-termcolor": ("1.1:", "1.1:"),
    # Upstream's "below 4.6" avoided a fault of 4.6 alone.
    "py-typing-extensions": ("4.7:", "3.6.6:"),
    "py-wrapt": ("1.11:1.14", "1.11:"),
}


class PyTensorflow(PythonPackage, CudaPackage, ChosenDownload):
    """TensorFlow, built for one CPU and checked after the install. `tf.keras` is in py-keras."""

    homepage = "https://www.tensorflow.org"
    url = "https://github.com/tensorflow/tensorflow/archive/v2.20.0.tar.gz"
    import_modules = ("tensorflow",)
    phases = ("configure", "build", "install")

    license("Apache-2.0")

    version("2.20.0", sha256="a640d1f97be316a09301dfc9347e3d929ad4d9a2336e3ca23c32c93b0ff7e5d0")
    version("2.13.0", sha256="e58c939079588623e6fa1d054aec2f90f95018266e0a970fd353a5244f5173dc")

    with default_args(sticky=True):
        variant("wheel", default=False, description="Install the official wheel")
        variant("cuda", default=False, description="Use CUDA")
        variant("rocm", default=False, description="Use ROCm")
        for platform in gpu.PLATFORMS:
            variant("nccl", default=True, when=f"+{platform}", description="Use NCCL, or RCCL")
    gpu.architecture_variants(guess=True)

    depends_on("python@3.8:3.11", type=("build", "link", "run"), when="@2.13")
    depends_on("python@3.9:3.13", type=("build", "link", "run"), when="@2.20")
    with default_args(type=("build", "run")):
        for needed, (old, new) in BOUNDS.items():
            depends_on(f"{needed}@{old}", when="@2.13")
            depends_on(f"{needed}@{new}", when="@2.20")
        for needed in ("py-packaging", "py-requests", "py-setuptools"):
            depends_on(needed)
        depends_on("py-ml-dtypes@0.5.1:0", when="@2.20")

    with when("+cuda"):
        # XLA compiles kernels at run time, with the toolkit.
        depends_on("cuda@11.8:12.2", type=("build", "link", "run"), when="@2.13")
        depends_on("cuda@12.5:12", type=("build", "link", "run"), when="@2.20")
        depends_on("cudnn@8.6:8", when="@2.13")
        depends_on("cudnn@9.3:9", when="@2.20")
        gpu.forward("cuda_arch", "nccl", when="+nccl")
    gpu.depends_on_rocm()
    conflicts(
        "@2.13 +rocm", msg="we have no ROCm build of TensorFlow 2.13: use py-tensorflow@2.20"
    )
    conflicts("+rocm ~nccl", msg="a ROCm build of TensorFlow always has RCCL")

    WHEELS.constrain("tensorflow_cpu", "~cuda", families=("x86_64",))
    WHEELS.constrain("tensorflow")
    with when("+wheel"):
        conflicts("+rocm", msg="the official wheel is ~rocm: build with ~wheel")
        conflicts("+cuda ~nccl", msg="the official wheel is +nccl: build with ~wheel")
        conflicts("+cuda target=aarch64:", msg="the wheel for Arm is ~cuda: build with ~wheel")
        conflicts("@2.13 %cuda@12:", msg="the wheel of TensorFlow 2.13 needs cuda@11.8")
        depends_on("patchelf@0.14:", type="build", when="+cuda")

    libraries.declare()
    with when("~wheel"):
        with default_args(type="build"):
            for tool in ("c", "cxx", "binutils +ld", "patchelf", "perl"):
                depends_on(tool)
            depends_on("bazel@5.3:6", when="@2.13")
            depends_on("bazel@7.4.1:7", when="@2.20")
        requires("%gcc@9.4:12", when="@2.13", msg="we build TensorFlow 2.13 with gcc@9.4:12")
        requires("%gcc@12:", when="@2.20", msg="we build TensorFlow 2.20 with gcc@12:")
        # Upstream's later repairs of 2.20's build: its pull requests 98321 and 99046.
        patch(
            "https://github.com/tensorflow/tensorflow/commit/b9c263c3df2bb4926618a9c63e1dac45dc39c48a.patch?full_index=1",
            sha256="275116b21eb27b86a5119ec69bfb7a5c1a5e8b6a7040d2272b65dbdbe997e8b4",
            when="@2.20",
        )
        patch(
            "https://github.com/tensorflow/tensorflow/pull/99046.patch?full_index=1",
            sha256="2912121c181de1a695f1ee791cf94f8d71fca4955e8095e506e814d07eac5825",
            when="@2.20 +cuda",
        )

    def download(self) -> Optional[Download]:
        if self.spec.satisfies("+rocm"):
            return ROCM_SOURCE
        if self.spec.satisfies("~cuda target=x86_64:"):
            return WHEELS.download(self.spec, "tensorflow_cpu")
        # On Arm, the wheel with 2.13's plain name only requires this one.
        arm = self.spec.satisfies("@2.13 target=aarch64:")
        return WHEELS.download(self.spec, "tensorflow_cpu_aws" if arm else "tensorflow")

    def configure(self, spec: Spec, prefix: Prefix) -> None:
        if spec.satisfies("~wheel"):
            with working_dir(self.stage.source_path):
                bazel.configure(spec, os.environ)

    def build(self, spec: Spec, prefix: Prefix) -> None:
        if spec.satisfies("+wheel"):
            return
        variables = bazel.tools(spec, os.environ) | bazel.answers(spec)
        target = "build_pip_package" if spec.satisfies("@2.13") else "wheel"
        command = ["--nohome_rc", "--nosystem_rc", "build", f"//{PACKAGER}:{target}"]
        with working_dir(self.stage.source_path):
            Executable(spec["bazel"].prefix.bin.bazel)(*command, env=variables)
            if spec.satisfies("@2.13"):
                packager = Executable(f"bazel-bin/{PACKAGER}/build_pip_package")
                packager(os.path.abspath("dist"), env=variables)

    def install(self, spec: Spec, prefix: Prefix) -> None:
        folder = "dist" if spec.satisfies("@2.13") else f"bazel-bin/{PACKAGER}/wheel_house"
        built = Path(self.stage.source_path, folder).glob("*.whl")
        [wheel] = [self.stage.archive_file] if spec.satisfies("+wheel") else built
        self.pip_install(str(wheel))
        # py-tensorboard has the same script, and a view can hold only one.
        Path(prefix.bin.tensorboard).unlink(missing_ok=True)
        if spec.satisfies("@2.13"):
            # Or pip, in a user's virtual environment, would replace the stack's with older ones.
            [metadata] = self.site_packages.glob("tensorflow*.dist-info/METADATA")
            substitute(
                str(metadata), r"^(Requires-Dist: (gast|numpy|typing.extensions))\b.*", r"\1"
            )
        if spec.satisfies("+wheel +cuda"):
            self.lead_to_cuda()

    def lead_to_cuda(self) -> None:
        """The wheel opens NVIDIA's libraries by name, from this library."""
        nvidia = [self.spec[name] for name in ("cuda", "cudnn", "nccl")]
        path = os.pathsep.join(linkage.library_folders(nvidia))
        library = self.site_packages / "tensorflow/libtensorflow_framework.so.2"
        Executable("patchelf")("--add-rpath", path, str(library))

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        if self.spec.satisfies("+cuda"):
            # Or XLA would look for the toolkit's math library in /usr/local/cuda.
            env.append_flags("XLA_FLAGS", f"--xla_gpu_cuda_data_dir={self.spec['cuda'].prefix}")

    def more_checks(self) -> Iterator[Check]:
        def run(program: str, *arguments: str) -> None:
            self.run_as_user(self.python_path, self.check_file(program), *arguments)

        if self.spec.satisfies("~wheel target=x86_64:"):
            yield "target", lambda: run("target.py", *self.spec.target.features)
        yield from gpu_checks.on_gpu(self.spec, lambda: run("gpu.py", "GPU"))
