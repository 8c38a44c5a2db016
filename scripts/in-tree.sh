# shellcheck shell=bash
# Building OpenCV with gpufeat in its tree. Source it; do not run it.

# shellcheck source=scripts/opencv.sh
source "$(dirname "${BASH_SOURCE[0]}")/opencv.sh"

# With relative paths, every checkout and variant shares the compiled OpenCV.
export CCACHE_BASEDIR=$cache

# configure_in_tree VARIANT [CMAKE OPTION...]: prints the build folder. The variants are in docs/testing.md.
configure_in_tree() {
    local variant=$1 version=$opencv_version backend=opencl shared=OFF source_tree folder tools
    # OpenCV writes stubs only with calibration.
    local modules=gpufeat,ts
    shift
    case $variant in
    static) modules+=,python3,calib3d ;;
    shared) shared=ON ;;
    cuda) modules+=,python3,calib3d,cudev backend=cuda ;;
    5.0) modules+=,python3,calib version=5.0.0 ;;
    quick)
        modules+=,python3
        set -- -DCMAKE_CXX_FLAGS_RELEASE='-O0 -DNDEBUG' -DCMAKE_C_FLAGS_RELEASE=-O0 -DCPU_DISPATCH= "$@"
        ;;
    *) die "unknown variant $variant; it must be static, shared, cuda, 5.0 or quick" ;;
    esac
    source_tree=$(opencv_source "$version")
    folder=$(build_folder "in-tree-$variant")
    tools=$(python_tools)
    modules+=${GPUFEAT_OPENCV_MODULES:+,$GPUFEAT_OPENCV_MODULES}
    if [ $backend = cuda ]; then
        set -- -DCUDA_ARCH_BIN="${CUDA_ARCH_BIN:-7.5,8.0,9.0}" -DCUDA_ARCH_PTX="${CUDA_ARCH_PTX-9.0}" "$@"
    fi
    configure_opencv "$source_tree" "$folder" $backend -DBUILD_SHARED_LIBS=$shared -DBUILD_LIST="$modules" \
        -DOPENCV_EXTRA_MODULES_PATH="$root/modules;$source_tree/opencv_contrib/modules" -DWITH_OBSENSOR=OFF \
        -DBUILD_TESTS=ON -DOPENCV_BUILD_TEST_MODULES_LIST=gpufeat \
        -DBUILD_PERF_TESTS=ON -DOPENCV_BUILD_PERF_TEST_MODULES_LIST=gpufeat \
        -DPYTHON3_EXECUTABLE="$tools/python3" -DPYTHON_DEFAULT_EXECUTABLE="$tools/python3" \
        -DPYTHON3_INCLUDE_DIR="$("$tools/python3" -c 'import sysconfig; print(sysconfig.get_path("include"))')" \
        -DPYTHON3_LIMITED_API=ON -DOPENCV_PYTHON3_INSTALL_PATH=python "$@"
    grep -A 4 -e '^--   gpufeat:' "$folder/configure.log" >&2
    echo "$folder"
}
