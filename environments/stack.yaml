# What ml-2023a and ml-current share.
view:
  default: {root: .spack-env/view, group: stack, link: run}
concretizer:
  unify: true
packages:
  # With no version: the GCC that Spack builds links to libraries from the machine's own GCC.
  c: {require: gcc}
  cxx: {require: gcc}
  fortran: {require: gcc}
  hdf5: {variants: ~mpi}
  # Only Numba uses it, as a library.
  llvm:
    variants: >-
      ~clang ~gold ~libomptarget ~lld ~lldb ~lua ~offload ~polly
      compiler-rt=none libcxx=none libunwind=none
  py-h5py: {variants: ~mpi}
  # As requirements, these let the solver skip some 300 recipes.
  py-fsspec: {require: ~http}
  py-google-auth: {require: ~aiohttp}
  py-pandas: {require: ~excel ~parquet ~performance}
  py-pkgconfig: {require: "@1.5.2:"}
  py-tqdm: {require: ~notebook}
  slurm: {require: ~gtk}
  # Likewise. Externals of these still serve.
  icedtea: {buildable: false}
  mold: {buildable: false}
# For `spack module lmod refresh`. An install would write none for externals and reused packages.
modules:
  default:
    # Or externals, whose target is generic, would be in another folder than their dependents.
    arch_folder: false
    lmod:
      # One flat folder, Core: `module load ml-stack` needs no other module first.
      core_compilers: [gcc]
      core_specs: ["@:"]
      hierarchy: []
      hide_implicits: true
      all: {autoload: run}
    # Without hide_implicits, for which Lmod would refuse them.
    tcl:
      all: {autoload: run}
