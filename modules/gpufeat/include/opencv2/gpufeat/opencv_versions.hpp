#ifndef OPENCV_GPUFEAT_OPENCV_VERSIONS_HPP
#define OPENCV_GPUFEAT_OPENCV_VERSIONS_HPP

// What the code must know of the differences between OpenCV's releases.

#include "opencv2/core/version.hpp"

// OpenCV 5 keeps the old name for applications, but refuses it inside its own tree.
#if CV_VERSION_MAJOR < 5
#include "opencv2/features2d.hpp"
#else
#include "opencv2/features.hpp"
#endif

//! @cond IGNORED
#if CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR < 7
#define GPUFEAT_STOCK_GFTT_LACKS_GRADIENT_SIZE
#define GPUFEAT_STOCK_SIFT_LACKS_SETTERS
#endif
#if CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR < 8
#define GPUFEAT_STOCK_SIFT_LACKS_PRECISE_UPSCALE
#endif
#if CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR < 7 // whose Stitcher asks a matcher for one pair at a time
#define GPUFEAT_OVERRIDES_BATCH_MATCH
#define GPUFEAT_CONFIDENCE_OF_DUPLICATES 3
#else
#define GPUFEAT_OVERRIDES_BATCH_MATCH CV_OVERRIDE
#define GPUFEAT_CONFIDENCE_OF_DUPLICATES this->matches_confindece_thresh_
#endif
#ifndef CV_ND // tells the Python generator not to take one array for a list of its rows
#define CV_ND
#endif
//! @endcond

#endif
