import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tmcore

SCRIPT = """
import numpy as np
import tmcore.study
from tmcore.cache import Results
from tmcore.compiled import needs_compiling
from tmcore.metrics.symbols import _drop_spaces, characters

assert needs_compiling(_drop_spaces)
Results().put("key", {"a": np.zeros(1)})
print(characters(["a b"]).values.tolist(), _drop_spaces.stats.cache_path)
"""


@pytest.mark.slow
def test_kernels_run_where_no_folder_can_be_written(tmp_path):
    """A file stands where each folder would be made, since permissions do not stop root."""
    package = tmp_path / "tmcore"
    shutil.copytree(Path(tmcore.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in [package, *filter(Path.is_dir, package.rglob("*"))]:
        (folder / "__pycache__").touch()
    home = tmp_path / "home"
    home.touch()
    own = ("XDG_", "NUMBA_", "TMLENS_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        cwd=tmp_path,
        env=environment | {"HOME": str(home)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout == "[97, 98] None\n", done.stderr
