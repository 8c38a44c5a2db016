# shellcheck shell=bash
# Building OpenCV from source. Source it; do not run it.

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# shellcheck disable=SC2034 # for the scripts that source this
opencv_version=4.13.0

# opencv_source VERSION: prints a folder that holds opencv/ and opencv_contrib/.
opencv_source() {
    install_packages python3-pip
    python3 "$root/cmake/fetch_opencv.py" "$1" "$cache/opencv-$1-source"
    echo "$cache/opencv-$1-source"
}

# Prints the root of a CUDA toolkit that has NPP, which OpenCV's CUDA build needs.
cuda_toolkit() {
    local installed
    if installed=$(command -v nvcc); then
        installed=$(dirname "$(dirname "$(readlink -f "$installed")")")
        if [ -f "$installed/include/npp.h" ]; then
            echo "$installed"
            return
        fi
    fi
    say "There is no CUDA Toolkit with NPP on PATH, so conda-forge's is used"
    install_from_conda "$cache/cuda" cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static \
        cuda-driver-dev libnpp-dev libcufft-dev cuda-cuobjdump
    echo "$cache/cuda"
}

# configure_opencv SOURCE FOLDER cuda|opencl [CMAKE OPTION...]: a small OpenCV with no outside libraries.
configure_opencv() {
    local source_tree=$1 folder=$2 backend=$3 toolkit feature options=()
    shift 3
    # Without nasm, JPEG files decode several times more slowly.
    install_build_tools python3 nasm
    for feature in IPP ITT ADE CUBLAS CUDNN NVCUVID NVCUVENC EIGEN LAPACK TIFF WEBP OPENJPEG JASPER OPENEXR \
        AVIF PROTOBUF FLATBUFFERS VA VA_INTEL GTK FFMPEG GSTREAMER 1394 V4L VTK OPENCLAMDFFT OPENCLAMDBLAS \
        UNIFONT; do
        options+=("-DWITH_$feature=OFF")
    done
    if [ "$backend" = cuda ]; then
        toolkit=$(cuda_toolkit)
        options+=(-DWITH_CUDA=ON -DENABLE_CUDA_FIRST_CLASS_LANGUAGE=ON -DCUDA_ARCH_PTX=
            -DCMAKE_CUDA_COMPILER="$toolkit/bin/nvcc" -DCUDAToolkit_ROOT="$toolkit"
            -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache -DOPENCV_CMAKE_HOOKS_DIR="$root/cmake/opencv-hooks")
    fi
    mkdir -p "$folder"
    quietly "$folder/configure.log" cmake -S "$source_tree/opencv" -B "$folder" -G Ninja \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17 -DCPU_DISPATCH=AVX2 -DWITH_OPENCL=ON \
        -DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
        -DBUILD_ZLIB=ON -DBUILD_PNG=ON -DBUILD_JPEG=ON -DBUILD_opencv_apps=OFF -DBUILD_JAVA=OFF \
        "${options[@]}" "$@"
}
