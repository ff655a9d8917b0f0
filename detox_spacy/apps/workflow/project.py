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
    only: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders in assets/. All by default.")
    ] = None,
    data_dir: Annotated[str, typer.Option(help="Copy from this folder; do not download.")] = "",
) -> None:
    """Fetch and verify the assets that project.yml lists."""
    project: Any = srsly.read_yaml("project.yml")
    folder = Path("assets")
    wanted = [
        entry
        for entry in project["assets"]
        if any(Path(entry["dest"]).is_relative_to(part) for part in only or [folder])
    ]
    if not wanted:
        raise ValueError(f"project.yml lists no asset in {', '.join(map(str, only or []))}.")
    for entry in wanted:
        path = Path(entry["dest"]).relative_to(folder).as_posix()
        asset = assets.Asset(path, entry["url"], entry["checksum"])
        local_dir = Path(data_dir).expanduser() if data_dir else None
        fetched = assets.fetch(asset, folder, local_dir=local_dir)
        msg.good(f"{entry['dest']}: {'fetched and verified' if fetched else 'verified'}")
