"""Constructors, copies, pickles and parameter files."""

import copy
import gc
import multiprocessing
import pickle
import weakref
from concurrent.futures import ProcessPoolExecutor

import cv2
import numpy as np
import pytest
from support import ALGORITHMS, assert_same

import gpufeat

each_algorithm = pytest.mark.parametrize("kind", ALGORITHMS, ids=lambda kind: kind.__name__)
each_copier = pytest.mark.parametrize(
    "copied",
    [copy.copy, copy.deepcopy, lambda item: pickle.loads(pickle.dumps(item))],
    ids=["copy", "deep", "pickle"],
)
SPECIAL_VALUES = {
    "InputRange": (5, 900),
    "AngleRange": (-3, 40),
    "ScaleRange": (0.5, 2),
    "Origin": ((4, 7.5),),
    "TermCriteria": ((3, 7, 2),),
    "Translation": ((1, 2, 3),),
    "WinSize": ((15, 9),),
    "Cameras": ([[320, 240, 300, 310, 160.5, 120]],),
}


def settings_of(item):
    names = [name[3:] for name in dir(item) if name.startswith("set") and hasattr(item, f"get{name[3:]}")]
    values = {name: getattr(item, f"get{name}")() for name in names}
    return {
        name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in values.items()
    }


def changed(kind):
    """An object with every setting away from its default, as far as they can be together."""
    item = kind()
    for name, value in settings_of(item).items():
        tries = [SPECIAL_VALUES[name]] if name in SPECIAL_VALUES else [(not value,)]
        if type(value) in (int, float):
            tries = [(value + step,) for step in (1, 2, -1, -2, 0.03125, -0.03125, 500)]
        for arguments in tries:
            try:
                getattr(item, f"set{name}")(*arguments)
                break
            except gpufeat.error:
                continue
        else:
            pytest.fail(f"no other value of {name} was accepted")
    return item


@each_algorithm
def test_the_constructor_is_create(kind):
    assert type(kind.create()) is type(getattr(gpufeat, f"{kind.__name__}_create")()) is kind
    assert settings_of(kind()) == settings_of(kind.create())


@each_algorithm
@each_copier
def test_a_copy_has_every_setting_and_is_independent(kind, copied):
    original = changed(kind)
    twin = copied(original)
    assert type(twin) is kind
    assert settings_of(twin) == settings_of(original) != settings_of(kind())
    name = "Origin" if kind is gpufeat.TemplateModel else "Device"
    getattr(twin, f"set{name}")((1, 2) if name == "Origin" else 5)
    assert settings_of(original) == settings_of(changed(kind)) != settings_of(twin)


@each_algorithm
@pytest.mark.parametrize("store", ["save", "write"])
def test_a_parameter_file_has_every_setting_but_the_device(kind, store, tmp_path):
    original, reader = changed(kind), kind()
    getattr(original, store)(tmp_path / "réglages.yml")
    reader.read(tmp_path / "réglages.yml")
    unstored = {} if kind is gpufeat.TemplateModel else {"Backend": gpufeat.BACKEND_AUTO, "Device": -1}
    assert settings_of(reader) == settings_of(original) | unstored
    with pytest.raises(gpufeat.error, match=r"absent\.yml cannot be read"):
        reader.read(tmp_path / "absent.yml")
    (tmp_path / "broken.yml").write_text("%YAML:1.0\n---\na: [1,\nb")
    with pytest.raises(gpufeat.error, match=r"broken\.yml"):
        reader.read(tmp_path / "broken.yml")


@each_copier
def test_a_copy_has_the_collection_and_the_templates(copied, photo):
    matcher = gpufeat.BFMatcher(gpufeat.NORM_HAMMING)
    matcher.add([photo[:50, :32], photo[50:99, :64:2], cv2.UMat(photo[99:, :32].copy())])
    assert_same(copied(matcher).knnMatch(photo[:, 1:33], 2), matcher.knnMatch(photo[:, 1:33], 2))

    scorer, template = gpufeat.TemplateMatcher(), photo[10:30, 10:40].copy()
    scorer.setTemplates([template, photo[:9, :9]], [None, np.tri(9, dtype=np.uint8)])
    template[:] = 0
    assert_same(copied(scorer).matchAll(photo), scorer.matchAll(photo))
    scorer.clear()
    assert copied(scorer).getTemplateCount() == 0


def test_a_clone_keeps_its_class_and_owns_its_rows():
    matcher, rows = gpufeat.BFMatcher(gpufeat.NORM_L1), np.float32([[5], [6], [7]])
    matcher.add(rows)
    matcher.add(rows + 0.5)
    clone = matcher.clone()
    rows[:] = 0
    found = clone.match(np.float32([[5], [6.5], [7.5]]))
    assert [(match.imgIdx, match.trainIdx) for match in found] == [(0, 0), (1, 1), (1, 2)]
    assert type(clone) is gpufeat.BFMatcher
    assert matcher.clone(True).empty()
    assert len(matcher.getTrainDescriptors()) == 2


def test_a_matcher_keeps_its_rows_alive_until_it_is_cleared():
    matcher, rows = gpufeat.BFMatcher(), np.eye(4, dtype=np.float32)
    matcher.add([rows])
    rows = weakref.ref(rows)
    gc.collect()
    assert rows() is not None
    matcher.clear()
    assert rows() is None


class Tagged(gpufeat.ORB):
    def __init__(self, tag):
        super().__init__(77)
        self.tag = tag


@each_copier
def test_small_objects_and_subclasses(copied, photo):
    tests = copied(gpufeat.MatchFilter(0.5, True, 30, 2))
    assert (tests.ratio, tests.mutual, tests.maxDistance, tests.searchRadius) == (0.5, True, 30, 2)
    found = gpufeat.TemplateSearch().search(photo, photo[100:140, 60:120])
    assert_same(copied(found[0]), found[0])
    assert gpufeat.ORB().detectAsync(photo, None, copied(gpufeat.DeviceFeatures(9))).capacity() == 9
    assert copied(gpufeat.StereoFilter(3, octaveTolerance=4)).octaveTolerance == 4
    assert copied(gpufeat.FlowPyramid()).maxLevel() == -1
    for frame in photo, 0 * photo:
        tracks = gpufeat.PointTracker(9).track(frame)
        assert_same(copied(tracks), tracks)
    assert copied(gpufeat.DeviceMatches()).pairCount() == 0
    assert copied(gpufeat.Queue()).backend() == gpufeat.BACKEND_AUTO
    problem = copied(gpufeat.error("words", -4))
    assert (str(problem), problem.code) == ("words", -4)
    tagged = copied(Tagged("mine"))
    assert (type(tagged), tagged.tag, tagged.getMaxFeatures()) == (Tagged, "mine", 77)


def test_what_is_on_a_device_is_not_pickled(photo):
    features = gpufeat.ORB().detectAsync(photo)
    assert copy.copy(features).count() == features.count()
    with pytest.raises(gpufeat.error, match="pickle what downloadArrays"):
        pickle.dumps(features)
    with pytest.raises(gpufeat.error, match="pickle its image"):
        pickle.dumps(gpufeat.buildOpticalFlowPyramid(photo, (9, 9), 1)[1])
    with pytest.raises(gpufeat.error, match="make the Queue in the worker"):
        pickle.dumps(gpufeat.Queue(0))


def test_a_spawned_worker_takes_a_method_and_a_forked_one_is_told_why_not(photo):
    orb = gpufeat.ORB(60)
    expected = orb.detectAndComputeArrays(photo)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert_same(pool.submit(orb.detectAndComputeArrays, photo).result(), expected)
        assert_same(pool.submit(orb.detect, photo).result(), orb.detect(photo))
        assert_same(pool.submit(gpufeat.integral, photo).result(), gpufeat.integral(photo))
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool,
        pytest.raises(gpufeat.error, match="spawn"),
    ):
        pool.submit(orb.detectAndComputeArrays, photo).result(timeout=60)
    assert_same(orb.detectAndComputeArrays(photo), expected)
