# shellcheck shell=bash
# What the scripts share. Source it; do not run it.

set -euo pipefail
shopt -s inherit_errexit

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${GPUFEAT_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/gpufeat}
# shellcheck disable=SC2034 # for the scripts that source this
sample_data=${GPUFEAT_SAMPLE_DATA:-/usr/share/doc/opencv-doc/examples/data}

say() { printf '== %s\n' "$*" >&2; }

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# Prints the comment at the top of the script.
usage() { sed -n '2,/^# shellcheck/ { /^# shellcheck/d; s/^# //p; }' "$0"; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# alone COMMAND...: waits until no other script is installing anything.
alone() {
    mkdir -p "$cache"
    (
        flock 9
        "$@"
    ) 9>"$cache/installing"
}

install_with_apt() {
    say "Installing with apt-get: $*"
    as_root apt-get update -qq
    # Container images leave /usr/share/doc out, and the sample photographs are there.
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o 'Dpkg::Options::=--path-include=/usr/share/doc/opencv-doc/*' "$@" >/dev/null
}

# Installs those of the Debian packages that are missing.
install_packages() {
    local package missing=()
    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian or Ubuntu, so these must be there already: $*"
        return
    fi
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] || alone install_with_apt "${missing[@]}"
}

install_build_tools() {
    install_packages g++ cmake ninja-build ccache ocl-icd-opencl-dev "$@"
}

# install_from_conda PREFIX PACKAGE...: does nothing if PREFIX has been made before.
install_from_conda() {
    [ ! -d "$1/conda-meta" ] || return 0
    command -v micromamba >/dev/null || die "install micromamba, to fetch these from conda-forge: ${*:2}"
    say "Installing from conda-forge into $1: ${*:2}"
    micromamba create -y -q -p "$1" -c conda-forge "${@:2}" >&2
}

has_nvidia_gpu() {
    nvidia-smi -L 2>/dev/null | grep -q '^GPU'
}

# PoCL runs OpenCL on the CPU, for machines with no other driver.
install_opencl_driver() {
    compgen -G "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}/*.icd" >/dev/null || install_packages pocl-opencl-icd
}

install_sample_data() {
    [ -f "$sample_data/graf1.png" ] || install_packages opencv-doc
}

# Prints the back ends that this machine can run, one a line.
runnable_backends() {
    if has_nvidia_gpu; then
        echo cuda
    else
        say "There is no NVIDIA GPU, so the CUDA back end is left out of the run"
    fi
    echo opencl
}

# update_python_tools FOLDER
update_python_tools() {
    ! cmp -s "$root/scripts/requirements.txt" "$1/requirements.txt" || return 0
    say "Installing Python tools into $1"
    python3 -m venv "$1"
    "$1/bin/pip" install -q --disable-pip-version-check -r "$root/scripts/requirements.txt" >&2
    cp "$root/scripts/requirements.txt" "$1/"
}

# Prints the bin folder of a virtual environment that has scripts/requirements.txt.
python_tools() {
    install_packages python3-dev python3-venv
    alone update_python_tools "$cache/python-tools"
    echo "$cache/python-tools/bin"
}

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() {
    local log=$1
    shift
    "$@" >"$log" 2>&1 || {
        tail -n 60 "$log" >&2
        die "failed: $1; all of its output is in $log"
    }
}

# configure FOLDER [CMAKE OPTION...]: the stand-alone build.
configure() {
    local folder=$1
    shift
    mkdir -p "$folder"
    CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache \
        quietly "$folder/configure.log" cmake -S "$root" -B "$folder" -G Ninja "$@"
    grep -h 'gpufeat: ' "$folder/configure.log" >&2
}

# configure_tests FOLDER [CMAKE OPTION...]: with the tests, for the back ends that this machine can run.
configure_tests() {
    install_build_tools libgtest-dev libclfft-dev python3
    install_opencl_driver
    install_sample_data
    configure "$1" -DGPUFEAT_BUILD_TESTS=ON -DGPUFEAT_BUILD_TOOLS=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DGPUFEAT_TEST_BACKENDS="$(runnable_backends | paste -sd ';')" "${@:2}"
}

# test_build [CMAKE OPTION...]: configures the build against the system's OpenCV, and prints its folder.
# The demo and most checks share it, and CMake keeps the options that it was given before.
# shellcheck disable=SC2120 # the options are optional
test_build() {
    install_build_tools libopencv-dev
    configure_tests "$(build_folder test)" "$@"
    build_folder test
}

run_ctest() {
    ctest --test-dir "$1" --output-on-failure --no-tests=error
}

# run_application WAY FOLDER [CMAKE OPTION...]: builds tests/applications/WAY in FOLDER, and runs it.
run_application() {
    local way=$1 folder=$2
    shift 2
    say "Building and running the $way application"
    mkdir -p "$folder"
    quietly "$folder/configure.log" cmake -S "$root/tests/applications/$way" -B "$folder" -G Ninja "$@"
    quietly "$folder/build.log" ninja -C "$folder"
    "$folder/application"
}

# Sets `scratch` to a folder that lasts until the script ends.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}

# build FOLDER [TARGET...]
build() {
    local folder=$1
    shift
    say "Building in $folder"
    quietly "$folder/build.log" ninja -C "$folder" "$@"
}

# A folder outside the checkout for one of its builds.
build_folder() {
    printf '%s/builds/%s/%s\n' "$cache" "$(cksum <<<"$root" | cut -d ' ' -f 1)" "$1"
}
