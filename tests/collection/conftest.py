import cv2
import pytest
import scene
from distributed import LocalCluster


@pytest.fixture(scope="session")
def cluster():
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=0, **loopback) as running:
        yield running


@pytest.fixture(scope="session")
def on_cluster(cluster):
    return "--scheduler", cluster.scheduler_address


@pytest.fixture
def photos(tmp_path):
    (tmp_path / "photos").mkdir()
    return tmp_path / "photos"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def add_frames(photos):
    def add(count):
        wall = scene.sample("graf1.png")
        for i in range(count):
            cv2.imwrite(photos / f"frame{i}.png", wall[200:360, 4 * i : 4 * i + 200])

    return add
