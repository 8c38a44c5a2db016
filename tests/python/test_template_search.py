import pickle

import cv2
import numpy as np
import pytest
from support import each_container, on_host, placed

import gpufeat


@each_container
def test_finds_a_cut(photo, container):
    part = placed(photo[100:140, 60:120], container)
    (match,) = gpufeat.TemplateSearch.create().search(placed(photo, container), part)
    assert match.center == pytest.approx((89.5, 119.5), abs=0.1)
    assert (match.size, match.angle, match.scale) == ((60, 40), 0, 1)
    assert match.score == pytest.approx(1, abs=1e-4)
    np.testing.assert_allclose(cv2.boxPoints(match.box()).min(axis=0), (59.5, 99.5), atol=0.1)


@each_container
def test_finds_a_turned_cut_and_leaves_it_on_the_device(photo, container):
    finder = gpufeat.TemplateSearch.create(maxMatches=3, minScore=0.95)
    finder.setAngleRange(60, 120)
    assert finder.getAngleRange() == (60, 120)
    part = cv2.rotate(photo[100:180, 60:160], cv2.ROTATE_90_COUNTERCLOCKWISE)
    rows, count = finder.searchAsync(placed(photo, container), placed(part, container))
    assert on_host(count).item() == 1
    np.testing.assert_allclose(on_host(rows), [[109.5, 139.5, 90, 1, 1], [0] * 5, [0] * 5], atol=0.05)


def test_names_a_bad_setting():
    with pytest.raises(gpufeat.error, match="minScore is 80"):
        gpufeat.TemplateSearch.create(minScore=80)


@each_container
def test_finds_stored_models_by_their_edges_in_a_region(photo, container, tmp_path):
    first, second = (gpufeat.TemplateModel(placed(photo[100:160, x : x + 70], container)) for x in (20, 150))
    second.setOrigin((10, 20))
    second.write(tmp_path / "model.yml")
    loaded = gpufeat.TemplateModel()
    loaded.read(tmp_path / "model.yml")
    assert loaded.getSize() == (70, 60)
    models = [pickle.loads(pickle.dumps(first)), loaded]
    finder = gpufeat.TemplateSearch()
    finder.setMethod(gpufeat.TM_GRADIENT_DIRECTION)
    finder.setPolarity(gpufeat.POLARITY_IGNORED_GLOBALLY)
    negative = placed(255 - photo, container)
    assert sorted(match.model for match in finder.searchModels(negative, models)) == [0, 1]
    (row,) = on_host(finder.searchModelsArrays(negative, models, (120, 0, 200, 240)))
    np.testing.assert_allclose(row, [184.5, 129.5, 0, 1, 1, 1, 160, 120], atol=0.1)
    assert finder.searchModels(negative, loaded)[0].origin == pytest.approx((160, 120), abs=0.1)


@pytest.mark.parametrize(
    ("models", "words"),
    [
        ([gpufeat.ORB()], "must be a TemplateModel"),
        ([None], "must be a TemplateModel"),
        ([], "models is empty"),
    ],
)
def test_names_a_bad_model(photo, models, words):
    with pytest.raises(gpufeat.error, match=words):
        gpufeat.TemplateSearch().searchModels(photo, models)
