# What the build must know of the differences between OpenCV's releases.

# Sets `result` to the modules that the library needs from that release.
function(gpufeat_opencv_modules result version)
  if(version VERSION_LESS 5)
    set(${result} opencv_core opencv_imgproc opencv_features2d PARENT_SCOPE)
  else()
    set(${result} opencv_core opencv_imgproc opencv_features PARENT_SCOPE)
  endif()
endfunction()
