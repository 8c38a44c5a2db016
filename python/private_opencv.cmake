# Builds the small, static OpenCV that goes inside the extension, and sets OpenCV_DIR and OPENCV_SOURCE.
# The package has its own so that it works beside any cv2, or with none.

set(_version 4.13.0)
set(_cache "${CMAKE_BINARY_DIR}")
if(DEFINED ENV{GPUFEAT_CACHE_DIR})
  get_filename_component(_cache "$ENV{GPUFEAT_CACHE_DIR}" ABSOLUTE BASE_DIR "$ENV{PWD}")
endif()
set(OPENCV_SOURCE "${_cache}/opencv-${_version}-source/opencv")
set(_build "${CMAKE_BINARY_DIR}/opencv")
set(OpenCV_DIR "${_build}")

execute_process(COMMAND "${Python_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/../cmake/fetch_opencv.py" ${_version}
                        "${_cache}/opencv-${_version}-source" COMMAND_ERROR_IS_FATAL ANY)

if(NOT EXISTS "${_build}/finished")
  set(_without IPP ITT ADE EIGEN LAPACK WEBP OPENJPEG JASPER OPENEXR AVIF PROTOBUF FLATBUFFERS VA VA_INTEL
               GTK FFMPEG GSTREAMER 1394 V4L VTK OPENCLAMDFFT OPENCLAMDBLAS CAROTENE KLEIDICV)
  list(TRANSFORM _without REPLACE ".+" "-DWITH_\\0=OFF")
  message(STATUS "Building OpenCV ${_version}, which takes a few minutes")
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -S "${OPENCV_SOURCE}" -B "${_build}" -G "${CMAKE_GENERATOR}" --log-level=WARNING
            "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
            -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17 -DBUILD_SHARED_LIBS=OFF
            -DBUILD_LIST=core,imgproc,features2d,imgcodecs,stitching -DBUILD_ZLIB=ON -DBUILD_PNG=ON -DBUILD_JPEG=ON
            -DBUILD_TIFF=ON -DBUILD_WITH_STATIC_CRT=OFF
            -DBUILD_TESTS=OFF -DBUILD_PERF_TESTS=OFF -DBUILD_opencv_apps=OFF -DBUILD_JAVA=OFF -DCV_TRACE=OFF
            -DOPENCV_PYTHON_SKIP_DETECTION=ON -DCPU_DISPATCH= -DWITH_OPENCL=ON ${_without}
            "-DOPENCV_CMAKE_HOOKS_DIR=${CMAKE_CURRENT_LIST_DIR}/opencv-hooks"
    COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${CMAKE_COMMAND}" --build "${_build}" --config Release COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH "${_build}/finished")
endif()
