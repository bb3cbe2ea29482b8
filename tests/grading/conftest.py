import pytest
from code_tasks import Bench


@pytest.fixture(scope="session")
def bench(clean_machine):
    with Bench(memory_mb=512) as bench:
        yield bench
