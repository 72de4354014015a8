# Sourced by the other scripts: finds or sets up the tools and libraries, and configures and builds.
# shellcheck shell=bash
#
#   GPUPRIM_PRESET      the CMake preset to use (default: default)
#   GPUPRIM_CMAKE_ARGS  further arguments for the configure step
#   GPUPRIM_JOBS        how many jobs run at once (default: all cores)
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
toolchain=$root/.toolchain
preset=${GPUPRIM_PRESET:-default}
jobs=${GPUPRIM_JOBS:-$(env -u OMP_NUM_THREADS nproc)}
build_dir=$root/build
[[ $preset == default ]] || build_dir+=/$preset

say() { echo "${0##*/}: $*" >&2; }
die() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null; }

# version_at_least VERSION MINIMUM
version_at_least() { [[ -n $1 && $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$2" ]]; }
cmake_version() { cmake --version 2>/dev/null | sed -n '1s/^cmake version //p'; }
nvcc_version() { "${CUDACXX:-nvcc}" --version 2>/dev/null | sed -n 's/.*release \([0-9.]*\),.*/\1/p'; }

find_conda() {
  local candidate
  for candidate in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    if command -v "$candidate"; then return; fi
  done
  return 1
}

# conda_install PREFIX PACKAGE...
conda_install() {
  local prefix=$1 conda verb=create
  shift
  conda=$(find_conda) || return 1
  [[ ! -d $prefix/conda-meta ]] || verb=install
  say "installing $* from conda-forge into ${prefix#"$root"/}"
  "$conda" "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
}

# CUDA 13 needs driver 580; 12.9 serves the older ones.
cuda_version_for_driver() {
  local driver
  driver=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null | head -n 1) || driver=
  if [[ $driver == [0-9]* ]] && ! version_at_least "$driver" 580; then echo 12.9; else echo 13.0; fi
}

set_up_tools() {
  PATH=$toolchain/bin:$PATH
  local toolkit
  for toolkit in "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda /opt/cuda; do
    if ! version_at_least "$(nvcc_version)" 12.9 && [[ -n $toolkit && -x $toolkit/bin/nvcc ]]; then
      PATH=$toolchain/bin:$toolkit/bin:$PATH
    fi
  done

  local packages=() names=()
  if ! have "${CXX:-g++}"; then
    packages+=(gxx=13) names+=("g++ 12 or newer")
  fi
  if ! version_at_least "$(cmake_version)" 3.25; then
    packages+=(cmake) names+=("CMake 3.25 or newer")
  fi
  if ! have ninja && ! have make; then
    packages+=(ninja) names+=("ninja or make")
  fi
  if ! version_at_least "$(nvcc_version)" 12.9; then
    [[ -z ${CUDACXX:-} ]] || die "CUDACXX=$CUDACXX is not nvcc 12.9 or newer"
    packages+=("cuda-version=$(cuda_version_for_driver)" cuda-nvcc-impl cuda-cudart-dev)
    names+=("the CUDA toolkit 12.9 or newer (no GPU is needed)")
  fi
  if ((${#packages[@]})) && ! conda_install "$toolchain" "${packages[@]}"; then
    say "please install the following, or make conda-forge reachable through micromamba, mamba or conda:"
    printf '  %s\n' "${names[@]}" >&2
    exit 1
  fi
  hash -r

  export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$toolchain
  if have ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
}

# One version, because each formats and warns differently; and a recent one, whose clang-tidy skips system headers.
clang_version=22

# set_up_clang TOOL...
set_up_clang() {
  local tool
  PATH=$root/build/clang-tools/bin:$PATH
  for tool in "$@"; do
    [[ $("$tool" --version 2>/dev/null) == *"version $clang_version."* ]] && continue
    # The compiler's package has the built-in headers, such as stddef.h, which clang-tidy needs too.
    conda_install "$root/build/clang-tools" clang-tools=$clang_version clang-$clang_version ||
      die "please install $tool, version $clang_version"
    hash -r
  done
}

run_cmake() {
  local extra
  read -ra extra <<<"${GPUPRIM_CMAKE_ARGS:-}"
  rm -f "$build_dir/missing-packages.txt"
  cmake -S "$root" -B "$build_dir" --preset "$preset" "$@" "${extra[@]}" >"$build_dir/configure.log" 2>&1
}

# configure PART...: sets up what the parts (EXAMPLES, TESTS, BENCHMARKS, TUNER) need and nothing else, and configures.
# The part CUFFT adds what only the tracker's unusual sizes need.
configure() {
  local part wanted options=() missing=$build_dir/missing-packages.txt
  for part in EXAMPLES TESTS BENCHMARKS TUNER; do
    [[ " $* " == *" $part "* ]] && wanted=ON || wanted=OFF
    options+=("-DGPUPRIM_BUILD_$part=$wanted")
  done
  [[ " $* " == *" CUFFT "* ]] && wanted=ON || wanted=OFF
  options+=("-DGPUPRIM_REQUIRE_CUFFT=$wanted")
  set_up_tools
  mkdir -p "$build_dir"

  run_cmake "${options[@]}" -DGPUPRIM_FETCH_DEPENDENCIES=OFF && return
  if [[ ! -f $missing ]]; then
    cat "$build_dir/configure.log" >&2
    die "CMake failed"
  fi

  local packages names fetch=OFF
  mapfile -t packages < <(cut -d ' ' -f 1 "$missing")
  names=$(sed 's/^[^ ]* /  /' "$missing")
  if ! conda_install "$toolchain" "cuda-version=$(nvcc_version)" "${packages[@]}"; then
    say "fetching the missing libraries from source"
    fetch=ON
  fi
  run_cmake "${options[@]}" -DGPUPRIM_FETCH_DEPENDENCIES=$fetch && return
  say "could not set up the libraries (see $build_dir/configure.log); please install:"
  echo "$names" >&2
  exit 1
}

# build [TARGET...]
build() { cmake --build "$build_dir" --parallel "$jobs" --target "${@:-all}"; }

# Known after configure.
have_gpu() { grep -qx 'GPUPRIM_HAVE_GPU:INTERNAL=ON' "$build_dir/CMakeCache.txt"; }
no_gpu="no usable GPU was found (it takes sm_75 or newer, and a driver as new as the toolkit)"

# Prints the calling script's opening comment if it is asked for help.
offer_help() {
  if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
    exit 0
  fi
}
