import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

REPOSITORY = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora, which their licences keep out of the repository."""
    folder = Path(os.environ.get("ATTENTION_DATA", REPOSITORY.parent / "shared" / "data"))
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no real corpora at {folder}")
    return folder
