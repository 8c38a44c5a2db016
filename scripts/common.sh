# shellcheck shell=bash
# What the scripts share. Source it; do not run it.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${GPUFEAT_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/gpufeat}
# shellcheck disable=SC2034 # for the scripts that source this
sample_data=${GPUFEAT_SAMPLE_DATA:-/usr/share/doc/opencv-doc/examples/data}

say() { printf '== %s\n' "$*" >&2; }

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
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
    [ ${#missing[@]} -gt 0 ] || return 0
    say "Installing with apt-get: ${missing[*]}"
    as_root apt-get update -qq
    # Container images leave /usr/share/doc out, and the sample photographs are there.
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o 'Dpkg::Options::=--path-include=/usr/share/doc/opencv-doc/*' "${missing[@]}" >/dev/null
}

install_build_tools() {
    install_packages g++ cmake ninja-build ccache ocl-icd-opencl-dev "$@"
}

has_nvidia_gpu() {
    nvidia-smi -L 2>/dev/null | grep -q '^GPU'
}

# PoCL runs OpenCL on the CPU, for machines with no other driver.
install_opencl_driver() {
    compgen -G "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}/*.icd" >/dev/null || install_packages pocl-opencl-icd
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
