"""Print pip constraints that hold each direct dependency at the lowest version that pyproject.toml allows."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in project["dependencies"]:
    name, *_, lowest = re.split(r"\[|>=", requirement)
    print(f"{name}=={lowest.partition(',')[0]}")
