# Symptoms are RE2 patterns for an error's own lines, in which every quote is written as '.
# The first cause that shows wins, so a cause comes before those that it can pass for.

# The machine

disk-full:
  symptoms: ["(?i:No space left on device|Disk quota exceeded|not enough (free )?(disk )?space)"]
  explanation: A file could not be written because its file system or your quota is full.
  remedy: >-
    Free space, or set TMPDIR, or config:build_stage in Spack, to a larger folder.
    PyTorch's build needs 10 GiB.
  reference: https://github.com/spack/spack/issues/5246

gpu-out-of-memory:
  symptoms:
  - "(CUDA|HIP)( error:)? out of memory|CUDA_ERROR_OUT_OF_MEMORY|OOM when allocating .*GPU"
  explanation: The job needs more memory than is free on the GPU.
  remedy: Use a smaller batch or a larger GPU, and see that no other job shares this one.
  reference: https://github.com/pytorch/examples/issues/621

shared-memory-too-small:
  symptoms:
  - (out of|insufficient) shared memory|DataLoader worker .*Bus error|write to file </torch_
  explanation: DataLoader workers hand batches over in /dev/shm, which is full.
  remedy: Enlarge /dev/shm (docker run --shm-size=8g), or use fewer workers.
  reference: https://github.com/pytorch/pytorch/issues/5040

out-of-memory:
  symptoms:
  - Killed signal terminated|(error|command|signal):? Killed|[(\[]Killed[)\]]|(^|\d |\] |:\s)Killed( |$)
  - (with|to|on|by) signal 9\b|SIGKILL|(code|status|Error):? (137|-9)\b
  - (?i:out.of.memory|oom.kill|exceeded \w* ?memory limit)|memory exhausted|\bMemoryError
  - (Cannot|can't|[Uu]nable to) allocate (memory('|\.|$)|\d|memory:)|std::bad_alloc
  - Server terminated abruptly
  explanation: >-
    A process ran out of memory, or was killed as the kernel and Slurm do when it runs out.
  remedy: >-
    Run fewer jobs (spack install -j4; MAX_JOBS=4 by hand), or ask for more memory
    (Slurm: --mem-per-cpu). PyTorch needs 2 GiB a job, and 6 GiB with CUDA.
  reference: https://github.com/NVlabs/nvdiffrast/issues/183

download-in-build:
  symptoms: ["Failed to clone repository: "]
  explanation: CMake tried to download a dependency during the build, where no source mirror helps.
  remedy: >-
    Give the recipe that dependency, as a package or a `resource`, and switch the download off.
  reference: https://cmake.org/cmake/help/latest/module/FetchContent.html

no-network:
  symptoms:
  - (Could not|Couldn't|[Uu]nable to) resolve host|Unknown host|UnknownHostException
  - Temporary failure in name resolution|Network is unreachable|Name or service not known
  - All fetchers failed|Each download failed|Error downloading \[|on failed download
  explanation: A download failed. Compute nodes often reach no outside host.
  remedy: >-
    Fetch the sources first: `hpcml sources SPEC`, or `spack mirror create` on a connected
    machine. For Bazel, fill a folder and pass --distdir.
  reference: https://github.com/pytorch/pytorch/issues/188652

# The source

checksum-mismatch:
  symptoms: ["(sha256|md5) checksum failed for|Checksum verification for .* failed"]
  explanation: >-
    The download is not the file that the recipe names: it was cut short, a proxy answered in its
    place, or upstream replaced it.
  remedy: >-
    Run `spack clean --downloads` and try again. If it persists, compare the recipe's checksum with
    upstream's. Do not pass --no-checksum.
  reference: https://github.com/spack/spack/issues/12181

edit-failed:
  symptoms: [The recipe's edit matches nothing]
  explanation: The recipe edits a text that this version's source does not have.
  remedy: >-
    Find the `replace` or `substitute` for that file in the recipe. Correct it for this version, or
    limit it to the versions that need it.
  reference: docs/recipes.md

patch-failed:
  symptoms:
  - "Hunk #\\d+ FAILED|hunks? (FAILED|ignored)|Reversed \\(or previously applied\\) patch"
  - "can't find file to patch|patch does not apply|error: (patch failed|corrupt patch)"
  - "Patch \\S+ failed|Couldn't apply patch|Can't determine patch level|Error applying patch|patch: \\*\\*\\*\\* "
  explanation: A patch was written for other source than this, or this source has the fix already.
  remedy: >-
    Build a version that the patch is for, or narrow its range.
    `hpcml patches --against PACKAGE@VERSION` says which patches a version needs.
  reference: https://github.com/spack/spack/issues/41447

missing-submodules:
  symptoms:
  - git submodule update --init|Could not find any of CMakeLists.txt
  - third_party/\S+\s+does not contain a CMakeLists.txt
  explanation: The source lacks its git submodules, as GitHub's automatic archives do.
  remedy: Run `git submodule update --init --recursive`, or use the release's own tarball.
  reference: https://github.com/pytorch/pytorch/issues/25002

# Build tools

cmake4-minimum-version:
  symptoms:
  - Compatibility with CMake < [\d.]+ has been removed|CMAKE_POLICY_VERSION_MINIMUM=3
  - Policy CMP\d+ may not be set to OLD behavior
  explanation: CMake 4 refuses projects written for CMake before 3.5, as many bundled ones are.
  remedy: Add ^cmake@:3 to the spec. By hand, export CMAKE_POLICY_VERSION_MINIMUM=3.5.
  reference: https://github.com/pytorch/pytorch/issues/150167

bazel-version:
  symptoms: ["Please (up|down)grade your bazel|trying to build requires Bazel"]
  explanation: Each TensorFlow release builds with only a few versions of Bazel.
  remedy: Add ^bazel@VERSION to the spec, with the version in the source's .bazelversion.
  reference: https://github.com/tensorflow/tensorflow/issues/33169

binutils-not-found:
  symptoms: ["cannot find 'ld'|(trying to exec|cannot execute) '(as|ld)'"]
  explanation: The compiler cannot find the assembler or linker. Bazel looks only in /usr/bin.
  remedy: Export GCC_HOST_COMPILER_PREFIX as the folder that holds ld, or use a gcc+binutils.
  reference: https://github.com/tensorflow/tensorflow/issues/39263

foreign-ld:
  symptoms:
  - unknown type \[0x13\] section|unable to initialize decompress status
  - (unrecognized|unsupported) relocation (\(0x2[9a-b]\)|type 4[1-3])
  - (compiler_compat/|conda\S*[/-])ld:.*(cannot find /(usr/)?lib|@GLIBC_|not recognized|bad value)
  - compiler_compat/ld:.*(undefined reference|cannot find -l(pthread|c|m)\b)
  explanation: >-
    The linker does not belong with the compiler and the system's libraries. Usually it is conda's,
    which comes first on PATH or through -B compiler_compat.
  remedy: >-
    Run `conda deactivate` and build with a Python that is not conda's. `hpcml doctor` shows what
    is on PATH.
  reference: https://github.com/pytorch/pytorch/issues/16683

# CUDA and ROCm

nvcc-unsupported-arch:
  symptoms:
  - (?i:Unsupported (CUDA )?gpu architecture)|for option 'gpu-(architecture|name|code)'
  - Cannot satisfy 'cuda@(?s:.*)when cuda_arch=
  - invalid value for --gpu-architecture|Unknown CUDA (arch \(|Architecture Name)
  explanation: This CUDA is too new or too old for a GPU architecture that was asked for.
  remedy: >-
    Set cuda_arch (by hand, TORCH_CUDA_ARCH_LIST) to your GPUs, and choose a CUDA that has them:
    ^cuda@:12 below 75, ^cuda@11.8: for 89 and 90, ^cuda@12.8: for 100 and 120.
  reference: https://github.com/pytorch/pytorch/issues/121099

nvcc-host-compiler:
  symptoms:
  - (?i:unsupported (GNU|clang|ICC|NVC\+\+|pgc\+\+) (version|configuration))
  - std_function\.h.*parameter packs not expanded|identifier '_Float(32|64|128)x?' is undefined
  - of the host compiler .* is not supported
  - "'%(gcc|clang)@[0-9.]+:' conflicts with '.*cuda@"
  - version of \S+ \(.*\) is greater than the maximum required version by CUDA
  explanation: The host compiler is newer than this CUDA supports.
  remedy: Add an older compiler, such as %gcc@12, or a newer ^cuda to the spec.
  reference: https://github.com/pytorch/pytorch/issues/136556

cuda13-clockrate:
  symptoms:
  - >-
    cudaDeviceProp.*'(clockRate|memoryClockRate|computeMode|deviceOverlap|kernelExecTimeoutEnabled)'
  - "'(clockRate|memoryClockRate|computeMode|deviceOverlap)'.*cudaDeviceProp"
  explanation: CUDA 13 removed clockRate and several other members of cudaDeviceProp.
  remedy: Add ^cuda@:12 to the spec, or change the source to call cudaDeviceGetAttribute.
  reference: https://github.com/facebookincubator/AITemplate/issues/1045

cuda-stub-driver:
  symptoms:
  - (?i:is a stub library|ERROR_STUB_LIBRARY|linked against stub|stub version of)|CUDA stub folder
  - (?i:cuda\w*(error|failure|returned)\D{0,12}34\b|cuInit.*\b34\b)
  explanation: The program loaded the toolkit's stub of libcuda in place of the driver's library.
  remedy: >-
    Take every .../stubs folder out of LD_LIBRARY_PATH. If it is in the program's run path
    (readelf -d), build again: hpcml's recipes check for that.
  reference: https://github.com/NVIDIA/warp/issues/219

cuda-no-kernel-image:
  symptoms: [no kernel image is available|CUDA_ERROR_NO_BINARY_FOR_GPU]
  explanation: The software was not compiled for this GPU's architecture.
  remedy: Build with cuda_arch set to this GPU's, which `hpcml doctor` shows.
  reference: https://github.com/pytorch/pytorch/issues/31285

cuda-driver-too-old:
  symptoms:
  - NVIDIA driver on your system is too old|driver version is insufficient for CUDA runtime
  explanation: The software uses a newer CUDA than the node's driver supports.
  remedy: Build with ^cuda@:VERSION, the one that nvidia-smi shows, or have the driver updated.
  reference: https://github.com/pytorch/pytorch/issues/25581

cuda-version-mismatch:
  symptoms: [The detected CUDA version .* mismatches]
  explanation: An extension is being compiled with another CUDA than PyTorch was.
  remedy: Run `spack load py-torch`, which brings its CUDA, and unset your own CUDA_HOME.
  reference: https://github.com/pytorch/pytorch/issues/73047

relocation-overflow:
  symptoms: [relocation truncated to fit|failed to convert GOTPCREL|relocation R_\w+ out of range]
  explanation: A library grew past what its code can address, often from many GPU architectures.
  remedy: Name only the GPUs that you have in cuda_arch, and leave debug information out.
  reference: https://github.com/pytorch/pytorch/issues/48588

rocm-detected:
  symptoms: [CMake Error at \S*LoadHIP\.cmake|cmake/public/LoadHIP\.cmake:\d+ \(]
  explanation: PyTorch found a ROCm on the machine and turned it on, but a part of it is missing.
  remedy: >-
    Use py-torch~rocm. By hand, export USE_ROCM=0 and delete build/. If you want ROCm, install the
    part that the error names.
  reference: https://github.com/pytorch/pytorch/pull/14261

# Compilers

mcpu-march-conflict:
  symptoms: ["switch '?-mcpu=\\S+ conflicts with '?-march=", "-march=\\S+ conflicts with '?-mcpu"]
  explanation: >-
    The build gives some files their own -march, which clashes with the -mcpu for the target.
  remedy: >-
    Replace -mcpu with -march and -mtune, build for target=aarch64, or turn off the part that sets
    -march (USE_XNNPACK=0, as py-torch does).
  reference: https://github.com/google/XNNPACK/issues/1884

compiler-too-old-for-cpu:
  symptoms:
  - (bad|unknown) value .*for '?-m(arch|cpu|tune)|invalid feature modifier|unknown target CPU
  - unrecognized command.line option '-m(avx|amx)
  - compiler '\S+' incompatible with 'target=
  explanation: The compiler does not know this CPU or one of its features.
  remedy: Use a newer compiler, or an older target. `hpcml doctor --target CPU` says which.
  reference: https://github.com/google/XNNPACK/issues/1551

assembler-too-old:
  symptoms: ["Error: (no such|unsupported) instruction:? '[vkt]|unknown architectural extension"]
  explanation: The compiler emits instructions that the machine's assembler does not know.
  remedy: Build with a compiler that has its own assembler, gcc+binutils, or for an older target.
  reference: https://github.com/spack/spack-packages/pull/141

compiler-ice:
  symptoms:
  - (?i:internal compiler error)|unrecognizable insn|PLEASE submit a bug report|error in backend
  - (frontend|clang-cl|assembler) command failed (with exit code 1[0-9][0-9]|due to signal)
  - "'(cicc|ptxas|cudafe\\+\\+)' died (due to signal (6|11)|with status)"
  - unable to execute command. (Segmentation fault|Aborted)|Error. unsupported masking for 'vmov
  explanation: The compiler failed on valid code. That is a bug in the compiler.
  remedy: >-
    Build with the last release of its series, such as %gcc@12.5. Most such bugs are in the
    vectorizer, so a target without SVE or AVX-512 avoids them too.
  reference: https://github.com/pytorch/pytorch/issues/172630

gcc12-false-warning:
  symptoms: ['intrin\.h.*\[-Werror=(maybe-)?uninitialized\]', '\[-Werror=free-nonheap-object\]']
  explanation: GCC 12 warns falsely about its own headers, and the build makes warnings errors.
  remedy: >-
    Add cxxflags="-Wno-maybe-uninitialized -Wno-uninitialized -Wno-free-nonheap-object" to the spec.
  reference: https://github.com/pytorch/pytorch/issues/77939

missing-cstdint:
  symptoms:
  - is defined in header '<(cstdint|stdint\.h)>'
  - "'(std::)?u?int(_fast|_least)?(\\d+|ptr|max)_t'( in namespace 'std')? (does not name|was not decl)"
  - "'(std::)?u?int(_fast|_least)?(\\d+|ptr|max)_t' (has not been declared|is not a member of)"
  - "(type name|named|undeclared identifier|identifier) 'u?int(_fast|_least)?(\\d+|ptr|max)_t'"
  - "#include <cstdint>$"
  explanation: >-
    The source uses fixed-width integers without <cstdint>. From GCC 13, and again from 15, fewer
    other headers bring it along.
  remedy: Add cxxflags="-include cstdint" or %gcc@12 to the spec, or use a newer release.
  reference: https://github.com/pytorch/pytorch/issues/153933

cxx17-required:
  symptoms:
  - only available (from C\+\+17|with '?-std=(c|gnu)\+\+1[7z])|is a C\+\+17 extension
  - (?i:C\+\+ ?17 (or \w+ )?(\w+ compiler |compiler |support )?(is )?required)|less than C\+\+17
  - (?i:C\+\+17 support (is )?missing|not support C\+\+17)
  - (?i:(needs?|requires?) (at least |a )?(-std=)?C\+\+ ?17)
  - "'(std::)?(optional|nullopt|variant|string_view|any|filesystem|byte|is_\\w+_v|invoke_result\\w*)'\
    \\s(in namespace 'std'|is not a member of 'std')"
  - "named '(optional|nullopt|variant|string_view|any|filesystem|is_\\w+_v)' in namespace 'std'"
  - "namespace 'std' has no member '(optional|nullopt|variant|string_view|any|is_\\w+_v)'"
  - "'std::(optional|variant|string_view|filesystem)' has not been declared"
  explanation: The code needs C++17, as PyTorch's headers do from 2.1, but is compiled as older C++.
  remedy: >-
    Set -DCMAKE_CXX_STANDARD=17, and remove any -std=c++14 that the project adds. In Spack, use
    cxxstd=17 where the package has it.
  reference: https://github.com/pytorch/pytorch/issues/103371

python-headers-missing:
  symptoms: ["\\bPython\\.h(: No such file|' file not found)"]
  explanation: This Python was installed without its C headers.
  remedy: Install python3-dev or python3-devel, or let Spack build Python.
  reference: https://github.com/pytorch/pytorch/issues/129351

# Libraries that do not fit together

illegal-instruction:
  symptoms:
  - (?i:Illegal instruction)|SIGILL|(with|to|on|by|target) signal 4\b|(code|status|Error):? 132\b
  - compiled to use \w+ instructions, but|was built with baseline optimizations
  explanation: The program was compiled for a newer or different CPU than the one that ran it.
  remedy: >-
    Install it with target= the oldest CPU that must run it. `spack arch --target` on that node
    gives the name; x86_64_v3 runs on most.
  reference: https://github.com/tensorflow/tensorflow/issues/17411

glibcxx-not-found:
  symptoms: ["version '?(GLIBCXX|CXXABI)_[\\w.]+'? not found", "@+(GLIBCXX|CXXABI)_[\\d.]+'?$"]
  explanation: An older libstdc++ was found than that of the compiler which built the program.
  remedy: >-
    Take the folder with the old one, often conda's or a module's, out of LD_LIBRARY_PATH. If it is
    the system's, load the compiler: `spack load gcc-runtime`.
  reference: https://github.com/tensorflow/tensorflow/issues/3261

glibc-too-old:
  symptoms: ["version '?GLIBC_[\\d.]+'? not found"]
  explanation: The binary was made for a newer operating system than this one.
  remedy: "Build it here from source: py-torch~wheel."
  reference: https://github.com/pytorch/pytorch/issues/6607

static-tls:
  symptoms: [cannot allocate memory in static TLS block|any more object with static TLS]
  explanation: >-
    A library with static thread-local storage, such as tcmalloc or libgomp, was loaded after the
    room for it had run out.
  remedy: >-
    Build without that library, as sentencepiece~tcmalloc does, or load it first with LD_PRELOAD.
  reference: https://github.com/pytorch/pytorch/issues/2575

numpy-abi:
  symptoms:
  - compiled using NumPy 1\.x|_ARRAY_API not found|compiled against (NumPy C-)?A[BP]I version
  - numpy\.\w+ (size changed|has the wrong size)|numpy\._?core\.\w+ failed to import
  explanation: An extension was compiled for a NumPy that the one in use is not compatible with.
  remedy: >-
    Build the extension against this NumPy, or use the one that it was built for. PyTorch before
    2.3 needs ^py-numpy@:1.
  reference: https://github.com/numpy/numpy/pull/26149

protobuf-mismatch:
  symptoms:
  - generated by an? (newer|older) version of protoc|gencode is built with an incompatible
  - Protobuf Gencode/Runtime|Descriptors cannot (not )?be created directly
  - Parameter to (Merge|Copy)From\(\) must be instance of same class
  - (requires|compiled against) version \S+ of the Protocol Buffer|with your Protocol Buffer headers
  - cannot import name '(builder|runtime_version)' from 'google\.protobuf
  - (undefined symbol|undefined reference to).{1,12}google(::|8)protobuf
  - google/protobuf/(port_def\.inc|runtime_version\.h)(. No such file|' file not found)
  explanation: >-
    Generated code, headers and runtime come from different versions or copies of protobuf.
  remedy: >-
    Use one protobuf throughout (concretizer:unify:true), keep any other protoc off PATH, and
    generate the code again. For the MergeFrom error, PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=python
    avoids the second C++ copy.
  reference: https://github.com/pytorch/pytorch/issues/11009

libsndfile-not-found:
  symptoms:
  - sndfile library not found|library called 'sndfile'|No module named '_soundfile_data'
  - libsndfile\S*.*(cannot open shared object|no such file)|cannot load library '\S*libsndfile
  explanation: soundfile looks for libsndfile by name, and only where the system keeps libraries.
  remedy: Install hpcml's py-soundfile, which knows the path of its own libsndfile.
  reference: https://github.com/bastibe/python-soundfile/issues/468

z3-library:
  symptoms: ["libz3\\.so\\S* not found|Could not find libz3|undefined symbol: Z3_"]
  explanation: Z3's Python bindings found no libz3, or one from another build of Z3.
  remedy: Install hpcml's z3+python or py-z3-solver, which share one library, and remove pip's.
  reference: https://github.com/Z3Prover/z3/issues/3947

torchvision-no-codec:
  symptoms: [torchvision not compiled with]
  explanation: torchvision did not find the codec when it was built, and left it out silently.
  remedy: >-
    Build it again with TORCHVISION_USE_JPEG=1 or TORCHVISION_USE_PNG=1 (not True), and with the
    codec's folders in TORCHVISION_INCLUDE and TORCHVISION_LIBRARY.
  reference: https://github.com/easybuilders/easybuild-easyblocks/pull/3322

mkl-too-new:
  symptoms: [iJIT_\w+]
  explanation: This PyTorch relies on a symbol that MKL dropped in 2024.1.
  remedy: Use MKL 2024.0 or older, or hpcml's py-torch, which needs no MKL.
  reference: https://github.com/pytorch/pytorch/issues/123097

torch-extension-mismatch:
  symptoms:
  - undefined symbol. _ZN?K?(T[VI]N)?(3c10|2at|5torch|4c10d|6caffe2)
  - operator torchvision::\w+|Couldn't load custom C\+\+ ops
  explanation: An extension was compiled for another version or C++ ABI of PyTorch.
  remedy: >-
    Build the extension against this PyTorch: in one Spack environment, or with
    `pip install --no-build-isolation --no-binary NAME NAME`.
  reference: https://github.com/intel/torch-ccl/issues/16

two-openmp-runtimes:
  symptoms: ["OMP: Error #15"]
  explanation: Two copies of the OpenMP runtime were loaded into one process.
  remedy: >-
    Take every package from one Spack environment. KMP_DUPLICATE_LIB_OK only hides the fault.
  reference: https://github.com/pytorch/pytorch/issues/13806

stale-system-library:
  symptoms:
  - lacks what TensorFlow needs
  - double-conversion/\S+\.h(. No such file|' file not found)
  - (undefined symbol|undefined reference to).{1,12}(icu_\d\d|double_conversion)
  explanation: >-
    The ICU or double-conversion that the build takes from the stack, as TensorFlow does through
    TF_SYSTEM_LIBS, lacks a header or symbol that it needs.
  remedy: Do not reuse the old install (spack install --fresh), or take it out of TF_SYSTEM_LIBS.
  reference: https://github.com/easybuilders/easybuild-easyconfigs/issues/11796

# Python

pytest-plugin-missing:
  symptoms: ["unrecognized arguments:.*--(shard-id|num-shards|flake-finder|reruns)"]
  explanation: PyTorch's test runner uses options of pytest plugins that are not installed.
  remedy: Install pytest-shard, pytest-flakefinder and pytest-rerunfailures.
  reference: https://github.com/pytorch/pytorch/issues/100887

shell-not-set-up:
  symptoms: ["\\bspack: (command )?not found", "command not found: spack"]
  explanation: This shell does not know Spack. A batch job starts without your shell's set-up.
  remedy: In the script, source hpcml's setup-env.sh, and then activate the environment.
  reference: docs/setup.md

missing-python-module:
  symptoms: ["No module named|ModuleNotFoundError: |python\\S* is missing modules"]
  explanation: The Python that ran this step cannot import a module that the step needs.
  remedy: >-
    In a job, see that `spack env activate` came first and worked. Otherwise install the module for
    that Python; in a recipe, add a depends_on for it. pip hides installed modules from a build
    unless it is given --no-build-isolation.
  reference: https://github.com/NixOS/nixpkgs/issues/283343

# Parts of PyTorch that few users want

nnpack-peachpy:
  symptoms: [NNPACK/src/\S+\.py\.o|PeachPy/peachpy/]
  explanation: NNPACK assembles its kernels with PeachPy, which fails with many Pythons.
  remedy: Export USE_NNPACK=0 and delete build/. hpcml's py-torch leaves NNPACK out.
  reference: https://github.com/Maratyszcza/NNPACK/issues/202

onednn-not-switched-off:
  symptoms:
  - "third_party/ideep/\\S+: (fatal )?error: .*(mkl|MKL)|MKL-DNN supports 64 bit platforms only"
  explanation: >-
    MKL-DNN (oneDNN) is being built, and cannot be here. USE_MKLDNN=0 has no effect unless it is
    exported, passes through sudo, and meets no earlier CMake cache.
  remedy: Use py-torch~mkldnn. By hand, export USE_MKLDNN=0 and delete build/.
  reference: https://github.com/pytorch/pytorch/issues/25849

# hpcml's own checks, when none of the causes above shows in them

unknown-name:
  symptoms: ["cannot concretize '\\S+', since '\\S+' does not exist", No such variant]
  explanation: The spec names a package or a variant that Spack does not have.
  remedy: >-
    `spack list WORD` finds packages, and `spack info PACKAGE` lists variants. Python packages start
    with py-: PyTorch is py-torch.
  reference: docs/pytorch.md

environment-kept:
  symptoms: [Couldn't concretize without changing the existing environment]
  explanation: What was added does not fit the versions that the environment has already chosen.
  remedy: Run `spack concretize --force`, which chooses again and reuses what it can.
  reference: docs/setup.md

spec-refused:
  symptoms: [failed to concretize]
  explanation: >-
    No build can satisfy the request. The first reason is the real one: Spack 1.2 adds many false
    lines that say "Cannot find a valid provider".
  remedy: Change the spec as the first reason says, or what packages.yaml requires.
  reference: docs/gpus.md

foreign-library:
  symptoms: [failed its check 'libraries']
  explanation: The build linked to a library of the machine that is not in the spec.
  remedy: >-
    Add it to the recipe's dependencies, or switch off the feature that found it. If it belongs to
    an external, correct that external's prefix.
  reference: docs/checks.md

unlike-the-spec:
  symptoms: ["failed its check '"]
  explanation: The build ended, but the software is not, or does not do, what the spec says.
  remedy: >-
    Look in the same log for what the configure step said about the feature. To examine the
    result, install with --keep-prefix.
  reference: docs/checks.md
