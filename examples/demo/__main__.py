import sys
from pathlib import Path

from .project import make_project

try:
    make_project(Path(), Path(sys.argv[1]))
except ValueError as error:
    sys.exit(f"Error: {error}")
