# Only core's copies and conversions are on a call's path. The other modules compile sooner at a lower level.
if(NOT the_module STREQUAL "opencv_core")
  target_compile_options(${the_module} PRIVATE -O1)
endif()
