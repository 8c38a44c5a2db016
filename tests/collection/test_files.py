"""What a network file system or a full disk does to the cache."""

import os

import pytest

from gpufeat.collection import files

PARTS = [memoryview(b"header"), memoryview(b""), memoryview(bytes(range(16))).cast("I")]


@pytest.fixture
def five_bytes_at_a_time(monkeypatch):
    read, write = os.read, os.write
    monkeypatch.setattr(os, "read", lambda file, count: read(file, min(count, 5)))
    monkeypatch.setattr(os, "write", lambda file, content: write(file, content[:5]))
    monkeypatch.setattr(os, "writev", lambda file, parts: write(file, parts[0][:5]))


@pytest.mark.usefixtures("five_bytes_at_a_time")
def test_short_reads_and_writes_are_continued(tmp_path):
    files.write_file(f"{tmp_path}/whole", PARTS)
    assert files.read_file(f"{tmp_path}/whole") == b"header" + bytes(range(16))
    assert os.listdir(tmp_path) == ["whole"]


@pytest.mark.usefixtures("five_bytes_at_a_time")
def test_a_file_that_does_not_fit_never_appears(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "write", refuse)
    with pytest.raises(OSError, match="No space"):
        files.write_file(f"{tmp_path}/half", PARTS)
    assert not (tmp_path / "half").exists()


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    assert files.read_file(f"{tmp_path}/pipe.jpg") is None
