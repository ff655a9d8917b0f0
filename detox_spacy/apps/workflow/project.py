"""The steps that set a project folder up."""

from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from wasabi import msg

from ...corpora import assets
from ...training import devices
from .options import GpuId

app = typer.Typer()


@app.command()
def check_gpu(gpu_id: GpuId) -> None:
    """Stop a workflow before it starts if its GPU cannot be used."""
    devices.check_gpu(gpu_id)
    msg.good("Using the CPU" if gpu_id < 0 else f"Using GPU {gpu_id}")


@app.command()
def fetch(
    data_dir: Annotated[str, typer.Option(help="Copy from this folder; do not download.")] = "",
    listed_in: Annotated[Path, typer.Option(help="A file that lists assets.")] = Path(
        "project.yml"
    ),
) -> None:
    """Fetch and verify the assets that project.yml lists."""
    project: Any = srsly.read_yaml(listed_in)
    folder, local_dir = Path("assets"), Path(data_dir).expanduser() if data_dir else None
    for entry in project["assets"]:
        path = Path(entry["dest"]).relative_to(folder).as_posix()
        asset = assets.Asset(path, entry["url"], entry["checksum"])
        assets.fetch(asset, folder, local_dir=local_dir)
        msg.good(f"Verified {entry['dest']}")
