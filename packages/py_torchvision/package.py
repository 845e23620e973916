import os

from spack_repo.hpcml.build_systems import gpu
from spack_repo.hpcml.build_systems.torch_build import TorchExtension, offer_wheels

from spack.package import (
    EnvironmentModifications,
    conflicts,
    depends_on,
    license,
    variant,
    version,
)

#: Version -> its PyTorch, and the checksum.
RELEASES = {
    "0.28.0": ("2.13.0", "ecc4451241c8eeadc0c88213bd65c7932c9622d1d0034254b938f25362283ee9"),
    "0.25.0": ("2.10.0", "a7ac1b3ab489d71f6e27edfad1e27616e4b8a9b1517e60fce4a950600d3510e8"),
    "0.21.0": ("2.6.0", "0a4a967bbb7f9810f792cd0289a07fb98c8fb5d1303fae8b63e3a6b05d720058"),
    "0.16.2": ("2.1.2", "8c1f2951e98d8ada6e5a468f179af4be9f56d2ebc3ab057af873da61669806d7"),
}

#: Variant -> the library that it needs, and the versions that have it.
CODECS = {"jpeg": ("jpeg", None), "png": ("libpng@1.6:", None), "webp": ("libwebp", "@0.20:")}


class PyTorchvision(TorchExtension):
    """Image models, transforms and decoders for PyTorch."""

    homepage = "https://github.com/pytorch/vision"
    url = "https://github.com/pytorch/vision/archive/refs/tags/v0.28.0.tar.gz"
    import_modules = ("torchvision",)
    kernels = "torchvision/_C*.so"

    license("BSD-3-Clause")

    for release, (torch_release, checksum) in RELEASES.items():
        version(release, sha256=checksum)
        depends_on(f"py-torch@{torch_release} +numpy", when=f"@{release}")

    wheels = offer_wheels(__file__, "torchvision")

    for codec, (library, since) in CODECS.items():
        variant(codec, default=True, sticky=True, when=since, description=f"Decode {codec} files")
        depends_on(library, when=f"+{codec} @0.17:")
        if not since:
            depends_on(library, when=f"+{codec} ~wheel")
            conflicts(f"+wheel ~{codec}", msg=f"the wheel is +{codec}: build with ~wheel")

    depends_on("py-setuptools@:81", type="build")  # setup.py imports pkg_resources.
    depends_on("py-numpy", type=("build", "run"))
    depends_on("py-requests", type=("build", "run"), when="@0.16")
    depends_on("pil@5.3:", type=("build", "run"))

    def switches(self) -> dict[str, bool]:
        codecs = {name: self.spec.satisfies(f"+{name}") for name in CODECS}
        codecs.update(nvjpeg=self.torch.satisfies("+cuda"), ffmpeg=False, video_codec=False)
        switches = {f"TORCHVISION_USE_{name.upper()}": state for name, state in codecs.items()}
        # Left alone, the GPU operators are built only where a GPU is in sight.
        forced = bool(gpu.platform_of(self.torch))
        return switches | {"FORCE_CUDA": forced, "FORCE_MPS": False, "DEBUG": False}

    def setup_build_environment(self, env: EnvironmentModifications) -> None:
        super().setup_build_environment(env)
        # The build goes on without a codec whose header it does not find here or in /usr.
        libraries = [name.partition("@")[0] for name, _ in CODECS.values()]
        folders = [self.spec[name].prefix.include for name in libraries if name in self.spec]
        env.set("TORCHVISION_INCLUDE", os.pathsep.join(f for f in folders if f != "/usr/include"))
        for name in ("TORCHVISION_LIBRARY", "CONDA_PREFIX", "BUILD_PREFIX"):
            env.unset(name)
