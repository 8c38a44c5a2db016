# shellcheck shell=bash
# Runs this machine's test program on the OpenCL drivers of another Debian release. Source it after common.sh.

# debian_root RELEASE PACKAGE...: installs that release with those packages, and prints its folder.
# shellcheck disable=SC2154 # common.sh sets the cache
debian_root() {
    local release=$1 system=$cache/debian/$1
    shift
    if [ ! -f "$system.done" ]; then
        install_packages debootstrap debian-archive-keyring
        say "Installing Debian $release into $system"
        mkdir -p "$system"
        # The script for sid also serves releases that are newer than debootstrap itself.
        quietly "$system.log" as_root unshare --mount debootstrap --variant=minbase "$release" "$system" '' sid
        touch "$system.done"
    fi
    quietly "$system.log" as_root chroot "$system" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends "$@"
    echo "$system"
}

# run_in_root FOLDER PROGRAM [VARIABLE=VALUE...] -- [ARGUMENT...]
# shellcheck disable=SC2154 # common.sh sets the folder of sample data
run_in_root() {
    local system=$1 program=$2 library variables=()
    shift 2
    while [ "$1" != -- ]; do
        variables+=("$1")
        shift
    done
    shift
    # The drivers need their own release's libraries, so the program brings only those that are missing.
    for library in $(ldd "$program" | awk '$3 ~ /^\// { print $3 }') "$(g++ -print-file-name=libclFFT.so.2)"; do
        [ -e "$system/usr/lib/$(uname -m)-linux-gnu/${library##*/}" ] ||
            as_root cp -uL "$library" "$system/usr/local/lib/"
    done
    as_root chroot "$system" ldconfig 2>/dev/null
    as_root cp "$program" "$system/usr/local/bin/"
    as_root cp -ruLT "$sample_data" "$system/opt/samples"
    # PoCL reads the size of the memory from /sys.
    as_root unshare --pid --kill-child --root="$system" --mount-proc \
        env -i HOME=/root PATH=/usr/local/bin:/usr/bin GPUFEAT_SAMPLE_DATA=/opt/samples GPUFEAT_BACKEND=opencl \
        "${variables[@]}" sh -c 'mount -r -t sysfs sysfs /sys && "$@"' - "${program##*/}" "$@"
}
