import os
from pathlib import Path

from spack_repo.builtin.build_systems.generic import Package
from spack_repo.hpcml.build_systems.checks import CheckedPackage
from spack_repo.hpcml.build_systems.edits import replace

from spack.package import Executable, SkipTest, depends_on, mkdirp, variant, version

PROGRAM = """
#include <stdio.h>
#include <string.h>
int main(int count, char** arguments) {
    /* code */
    if (strcmp(arguments[1], FEATURE) == 0) return 0;
    puts("jpeg is off, unlike in the spec");
    return 1;
}
"""


class Sample(Package, CheckedPackage):
    """A tiny C program, built with the fault that SAMPLE_FAULT names."""

    has_code = False
    version("1.0")
    variant("jpeg", default=True, description="A feature that the build may drop")
    variant("more", default=False, description="Further checks")
    depends_on("c", type="build")

    def install(self, spec, prefix):
        fault = os.environ.get("SAMPLE_FAULT")
        folder = os.environ.get("SAMPLE_FOLDER")
        Path("sample.c").write_text(PROGRAM)
        flags = ['-DFEATURE="~jpeg"' if fault == "feature" else '-DFEATURE="+jpeg"']
        if fault == "instruction":
            replace("sample.c", "/* code */", '__asm__("vpaddd %ymm0, %ymm0, %ymm0");')
        if fault == "cstdint":
            replace("sample.c", "/* code */", "uint8_t byte;")
        if fault == "edit":
            replace("sample.c", "text that upstream has dropped", "")
        if fault in ("foreign", "missing"):
            flags += ["-Wl,--no-as-needed", f"-L{folder}", "-lforeign"]
        if fault == "foreign":
            flags.append(f"-Wl,-rpath,{folder}")
        if fault == "stubs":
            flags.append(f"-Wl,-rpath,{folder}/lib64/stubs")
        mkdirp(prefix.bin)
        Executable(os.environ["CC"])("sample.c", *flags, "-o", prefix.bin.sample)

    def more_checks(self):
        def proven_once():
            assert os.environ.get("SAMPLE_FAULT") != "landed", "the builder has proven this"

        def not_on_the_builder():
            if os.environ.get("SAMPLE_FAULT") != "landed":
                raise SkipTest("not here")

        if self.spec.satisfies("+more"):
            yield "cmake", proven_once
            yield "extension", not_on_the_builder

    def exercise(self):
        if os.environ.get("SAMPLE_FAULT") == "node":
            return [self.prefix.bin.sample, "unlike on the builder"]
        return [self.prefix.bin.sample, str(self.spec.variants["jpeg"])]
