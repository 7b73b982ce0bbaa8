import pytest


@pytest.fixture
def write(tmp_path):
    """Writes `{name: text or bytes}` into a folder, and returns the folder."""

    def write_files(files, folder="study"):
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / folder

    return write_files


@pytest.fixture
def one(write):
    """Writes one file, and returns its path."""
    return lambda name, content: write({name: content}) / name
