import os

from spack_repo.builtin.packages.py_pip.package import PyPip as Builtin

from spack.package import EnvironmentModifications, Spec


class PyPip(Builtin):
    """Builtin's pip, told to write bytecode that stays valid in a build cache."""

    def setup_dependent_build_environment(self, env: EnvironmentModifications, spec: Spec) -> None:
        super().setup_dependent_build_environment(env, spec)
        # A cache drops the files' dates, and Python would compile each module at each import.
        # With this set, to any date, bytecode goes by the source's hash instead.
        env.set("SOURCE_DATE_EPOCH", os.environ.get("SOURCE_DATE_EPOCH", "946684800"))
