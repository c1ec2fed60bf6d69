import pytest

from support.web import Web


@pytest.fixture
def web(cluster):
    return Web(cluster.http_port)
