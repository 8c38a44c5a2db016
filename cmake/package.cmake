# "cpack" in the build folder makes a Debian package.

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libopencv-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libclfft2")
set(CPACK_PACKAGE_DESCRIPTION "Replacements for OpenCV classes that run on CUDA or OpenCL: the library and its headers.")
set(CPACK_PACKAGE_CONTACT "gpufeat" CACHE STRING "The Maintainer field of the package")
include(CPack)
