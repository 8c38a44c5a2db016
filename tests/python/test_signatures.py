"""Every signature that the docstrings list means the same by position as by name."""

import re

import numpy as np
import pytest
from support import ALGORITHMS, assert_same

import gpufeat

RNG = np.random.default_rng(1)
ROWS = RNG.integers(0, 256, (2, 40, 32), np.uint8)
POINTS = np.float32(RNG.uniform(0, 99, (40, 2)))
SPECTRA = np.float32(RNG.normal(size=(2, 16, 9, 2)))
# No two neighbours are alike and few are defaults, so an argument in the wrong place changes the result.
NUMBERS = {
    **dict(
        sdepth=gpufeat.CV_64F, sqdepth=gpufeat.CV_32F, ddepth=gpufeat.CV_32S, flags=0, scale=0.5, conjB=True
    ),
    **dict(which=gpufeat.STAT_MEAN, ccorr=True, sameSize=False, blockSize=5, ksize=3, k=2, gradientSize=7),
    **dict(borderType=gpufeat.BORDER_REPLICATE, ndisp=64, handleMissingValues=True, threshold=15, type=1),
    **dict(nonmaxSuppression=False, maxCorners=30, qualityLevel=0.02, minDistance=4, useHarrisDetector=False),
    **dict(
        sp=2, sr=9, minsize=12, criteria=(3, 2, 1), firstShell=1, lastShell=6, depth=1, stacked=1, method=3
    ),
    **dict(maxDistance=600, capacity=3, compactResult=True, pairs=[(0, 0)], useProvidedKeypoints=False),
    **dict(kind=1, octave=0, layer=2, interp_mode=1, border_mode=2, pt=(3, 4), imageSize=(120, 100)),
    **dict(src_size=(120, 100), dst_size=(120, 100), filter=gpufeat.MatchFilter(0.99), queue=gpufeat.Queue()),
    **dict(K=[[100, 0, 60], [0, 100, 50], [0, 0, 1]], R=np.eye(3), Q=np.eye(4), variances=np.ones(9)),
    **dict(queryDescriptors=ROWS[0], trainDescriptors=ROWS[1], predictedPoints=None, trainPoints=None),
    **dict(points=POINTS, observed=SPECTRA[0], reference=SPECTRA[1], masks=[]),
    **dict(winSize=(9, 7), maxLevel=1, zeroZone=(1, 2), minEigThreshold=0.01, prevPts=POINTS, nextPts=None),
    **dict(
        map1=SPECTRA[0], map2=None, interpolation=0, borderMode=1, borderValue=7, dsize=(50, 40), fx=2, fy=3
    ),
    **dict(windows=np.c_[POINTS, POINTS], rightImages=None),
    **dict(tl=(3, 4), intrinsics=[np.eye(3)], rotations=[np.eye(3)]),
    **dict(a=SPECTRA[0], b=SPECTRA[1], src1=SPECTRA[0], src2=SPECTRA[1]),
}
TAKES_ARRAYS = re.compile(
    r"\((image|images|img|prevImg|left|src|src1|a|\w+Descriptors|observed|disparity|src_disp|pt|\w+_size)\b"
)


def listed():
    for owner in (gpufeat, *ALGORITHMS):
        for name in dir(owner):
            doc = getattr(owner, name).__doc__ if not name.startswith("_") else ""
            for signature, results in re.findall(rf"^{name}(\(.*\)) -> (.*)$", doc or "", re.M):
                if TAKES_ARRAYS.match(signature) and not signature.startswith("(image="):
                    parameters = re.findall(r"(\w+)(=?)[^,]*,?", signature.split("*")[0].strip("()"))
                    yield pytest.param(
                        owner, name, parameters, results, id=f"{owner.__name__}.{name}{signature}"
                    )


def arguments_for(owner, name, parameters, results, image):
    many = parameters[0][0] == "images"
    points = gpufeat.ORB(20, edgeThreshold=15).detect(image)
    known = NUMBERS | dict.fromkeys(
        ["image", "src", "disparity", "src_disp", "img", "prevImg", "left"], image
    )
    known |= dict.fromkeys(["nextImg", "right"], np.roll(image, -2, axis=1))
    known |= dict(M=np.eye(3)[: 2 if name == "warpAffine" else 3] + 0.001)
    known |= dict(corners=gpufeat.DeviceFeatures(), features=gpufeat.DeviceFeatures())
    if name == "cornerSubPix":
        known["corners"] = POINTS.copy()
    if name.startswith(("matchStereo", "matchInWindows")):
        orb, pair = gpufeat.ORB(20, edgeThreshold=15), [image, known["right"]]
        known["features"] = known["trainFeatures"] = orb.detectAndComputeAsync(pair)
        for side, number in ("left", 0), ("right", 1), ("train", 1):
            known[f"{side}Keypoints"], known[f"{side}Descriptors"] = known["features"].download(image=number)
        known |= dict(filter=gpufeat.StereoFilter(1, 9)) if "Stereo" in name else dict(image=1)
    known |= dict(images=[image], templ=image[40:60, 30:60], keypoints=[points] if many else points)
    known |= dict(
        mask=None if "Descriptors" in parameters[0][0] or "templ" in dict(parameters) else image > 90
    )
    known |= dict(models=[gpufeat.TemplateModel(known["templ"])], region=(10, 20, 80, 70))
    if "Backward" in name and owner is gpufeat.Warper:
        known["src"] = gpufeat.Warper(scale=100).warp(image, known["K"], known["R"], 1, 2)[1]
    if name in ("findGains", "findSeams"):
        known |= dict(
            images=[image, image // 2], corners=[(0, 0), (50, 3)], masks=[image | 255] * 2, costType=1
        )
        known |= dict(blockSize=(20, 30), perChannel=True, feeds=2, smoothings=3, similarityThreshold=0.4)
        known |= dict(terminalCost=900, badRegionPenalty=70)
    if name in ("dft", "idft", "phaseCorrelate", "calcPhaseCorrelation"):
        first, second, window = np.float32([image[:40, :40], image[2:42, :40], image[40:80, :40]])
        known |= dict(
            src=first, src1=first, src2=second, window=window, flags=gpufeat.DFT_SCALE, nonzeroRows=7
        )
    if name == "applyGains":
        known["gains"] = np.float32([[1.5, 0.5]])
    if "Harris" in name or "Features" in name:
        known["k"] = 0.05
    for parameter, is_optional in parameters:
        is_output = is_optional and parameter in results.split(", ")
        yield parameter, None if is_output else known[parameter]


def made(owner):
    instance = owner(scale=100) if owner is gpufeat.Warper else owner()
    if owner is gpufeat.BFMatcher:
        instance.add(list(ROWS))
    if owner is gpufeat.TemplateMatcher:
        instance.setTemplates(ROWS[0])
    if owner is gpufeat.Rig:
        instance.addCamera((120, 100), NUMBERS["K"], NUMBERS["R"])
    if owner is gpufeat.ImageBlender:
        instance.prepare((0, 0, 130, 110))
    return instance


@pytest.mark.parametrize(("owner", "name", "parameters", "results"), list(listed()))
def test_by_position_as_by_name(owner, name, parameters, results, photo):
    def function(*values, **named):
        # A tracker remembers its last call, and cornerSubPix changes its points.
        if name == "cornerSubPix":
            arguments["corners"][:] = POINTS
        result = getattr(owner if owner is gpufeat else made(owner), name)(*values, **named)
        return result.copy() if name == "cornerSubPix" else result

    arguments = dict(arguments_for(owner, name, parameters, results, photo[:100, :120]))
    if owner in (gpufeat.FastFeatureDetector, gpufeat.GFTTDetector, gpufeat.Stitcher) and re.search(
        "omp[uo]", name
    ):
        with pytest.raises(gpufeat.error):
            function(*arguments.values())
        return
    expected = function(**arguments)
    assert_same(function(*arguments.values()), expected)
    # The outputs may be left out where a number follows them.
    outputs = [name for name, is_optional in parameters if is_optional and name in results.split(", ")]
    is_before_array = "mask" in arguments or name in ("findGains", "calcPhaseCorrelation")
    if outputs and not is_before_array and "Async" not in name:
        assert_same(function(*(value for name, value in arguments.items() if name not in outputs)), expected)


def test_there_are_many():
    assert len(list(listed())) > 100


def test_a_number_is_never_taken_for_an_output(photo):
    assert gpufeat.statistics(photo, gpufeat.STAT_MEAN) == pytest.approx(photo.mean())
    assert gpufeat.integral(photo, gpufeat.CV_64F).dtype == np.float64


def test_a_depth_is_not_taken_for_a_flag(photo):
    assert gpufeat.SIFT.create(0, 3, 0.04, 10, 1.6, gpufeat.CV_8U).descriptorType() == gpufeat.CV_8U
    assert gpufeat.SIFT.create(0, 3, 0.04, 10, 1.6, True).getPreciseUpscale()
    assert gpufeat.FastFeatureDetector.create(np.int64(10), 0).getNonmaxSuppression() is False


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            lambda a: gpufeat.reprojectImageTo3D(a, np.eye(4), 3),
            "handleMissingValues is 3; it must be True or",
        ),
        (
            lambda a: gpufeat.matchTemplate(a, a[:9, :9], 3, a[:9, :9].copy()),
            "result is an output of float32",
        ),
        (lambda a: gpufeat.matchTemplate(a, a[:9, :9], 3, np.ones((9, 9), "f4")), "has an input's size"),
        (lambda a: gpufeat.BFMatcher().match(a[0], a), r"queryDescriptors has the shape .*a\[None\]"),
        (lambda a: made(gpufeat.BFMatcher).match(ROWS[0], None), "to search that, leave it out"),
        (lambda a: gpufeat.meanStdDev(a, a.copy()), "a mask by its name"),
        (lambda a: gpufeat.integral(a, -1, 5), "queue is 5; it must be a Queue"),
        (lambda a: gpufeat.integral(a, sdepth=2.5), "sdepth is 2.5; it must be an integer"),
        (lambda a: gpufeat.integral(a, sdepth=2**40), "an integer of 32 bits"),
        (lambda a: gpufeat.integral(a, depth=5), "there is no parameter depth"),
        (lambda a: gpufeat.integral(a, src=a), "src is given twice"),
        (lambda a: gpufeat.integral("photo.jpg"), "src is of the type str; it must be an array"),
        (lambda a: gpufeat.integral(None), "src is empty"),
        (lambda a: gpufeat.cornerHarris(a, 2), r"ksize is missing, in cornerHarris\(src, blockSize"),
        (lambda a: gpufeat.deviceCount(0, 0), "too many arguments"),
        (lambda a: gpufeat.ORB().compute(a, [(1, 2)]), "keypoints holds a tuple"),
        (lambda a: gpufeat.ORB().detect([a, 3]), "images holds a int"),
        (lambda a: gpufeat.ORB.detect(gpufeat.Warper(), a), "self is not"),
    ],
)
def test_a_mistake_is_named(call, words, photo):
    with pytest.raises(gpufeat.error, match=words):
        call(photo)
