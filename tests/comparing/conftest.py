import pytest

import qarac


@pytest.fixture
def compare(write):
    """Compares two texts, saved as files."""
    return lambda old, new, suffix=".txt": qarac.compare(
        write(f"old{suffix}", old), write(f"new{suffix}", new)
    )


@pytest.fixture(scope="session")
def marked():
    return lambda source: [source.quote[start:end] for start, end in source.marks]
