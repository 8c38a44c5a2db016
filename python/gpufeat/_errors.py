"""The package's one exception."""

_BAD_ARGUMENT = -5


class error(Exception):
    """What went wrong, and the remedy. As in cv2.error, `err` has the text and `code` OpenCV's number."""

    __module__ = "gpufeat"

    def __init__(self, err: str, code: int = _BAD_ARGUMENT) -> None:
        super().__init__(err)
        self.err = self.msg = err
        self.code = code
