import cv2
import numpy as np
import pytest
from support import each_container, on_host, placed

import gpufeat


@each_container
@pytest.mark.parametrize("method", [cv2.TM_SQDIFF, cv2.TM_CCORR_NORMED, cv2.TM_CCOEFF_NORMED])
def test_scores_agree_with_stock(photo, container, method):
    templ = photo[100:130, 150:190]
    mask = np.uint8(np.tri(30, 40))
    arguments = placed(photo, container), placed(templ, container), method
    for ours, stock in [
        (gpufeat.matchTemplate(*arguments), cv2.matchTemplate(photo, templ, method)),
        (
            gpufeat.matchTemplate(*arguments, mask=placed(mask, container)),
            cv2.matchTemplate(photo, templ, method, mask=mask),
        ),
    ]:
        assert isinstance(ours, container)
        np.testing.assert_allclose(on_host(ours), stock, rtol=0, atol=1e-3 * stock.max())


@each_container
def test_stored_templates_are_found_at_their_centres(photo, container):
    matcher = gpufeat.TemplateMatcher.create(cv2.TM_CCOEFF_NORMED, sameSize=True)
    matcher.setTemplates([placed(photo[100:130, 150:190], container), placed(photo[20:41, 60:81], container)])
    matcher.prepare(photo.shape[::-1])
    maps = matcher.matchAll(placed(photo, container))
    assert [cv2.minMaxLoc(on_host(scores))[3] for scores in maps] == [(170, 115), (70, 30)]


def test_one_array_is_one_template(photo):
    matcher = gpufeat.TemplateMatcher.create(cv2.TM_SQDIFF)
    matcher.setPath(gpufeat.SCORE_PATH_DIRECT)
    matcher.setTemplates(photo[100:130, 150:190])
    (scores,) = matcher.matchAllAsync(photo)
    assert scores[100, 150] == 0
    np.testing.assert_array_equal(scores, matcher.match(photo, photo[100:130, 150:190]))


def test_a_template_that_does_not_fit_is_refused(photo):
    with pytest.raises(gpufeat.error, match="400x9"):
        gpufeat.matchTemplate(photo, np.zeros((9, 400), np.uint8), cv2.TM_SQDIFF)
