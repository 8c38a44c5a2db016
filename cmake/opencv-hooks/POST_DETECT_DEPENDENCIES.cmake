# Read by OpenCV's own build, through OPENCV_CMAKE_HOOKS_DIR.
# A static OpenCV would link static NPP, which adds hundreds of megabytes to every program.
set(CUDA_LIB_EXT "")
