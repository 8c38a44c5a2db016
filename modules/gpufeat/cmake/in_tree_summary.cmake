# The module's lines in OpenCV's configure summary and in cv::getBuildInformation().

status("")
status("  gpufeat:" HAVE_opencv_gpufeat THEN YES ELSE NO)
status("    CUDA back end:" GPUFEAT_HAVE_CUDA THEN "YES (ver ${CUDA_VERSION_STRING})"
       ELSE "NO (needs WITH_CUDA, CUDA 12 and a CUDA_ARCH_BIN of 7.5 or more)")
status("    OpenCL back end:" GPUFEAT_HAVE_OPENCL THEN "YES (${OpenCL_LIBRARY})"
       ELSE "NO (needs WITH_OPENCL, and OpenCL's headers and loader)")
