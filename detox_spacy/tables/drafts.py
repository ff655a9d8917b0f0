"""Replaces a file only when the new one is whole, and only if the command may."""

import errno
import glob
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

# In plain sight, since one that a killed process leaves may hold posts.
_DRAFT_SUFFIX = ".detox-draft"
_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO)


def check_target(target: Path, others: Sequence[Path]) -> None:
    """Refuse a path that cannot be written, or that is also an input or another output."""
    for other in others:
        both_exist = target.exists() and other.exists()
        if target.resolve() == other.resolve() or (both_exist and target.samefile(other)):
            raise ValueError(f"Writing {target} would replace {other}. Name another file.")
    if target.exists() and not target.is_file():
        raise ValueError(f"{target} is not a regular file.")
    if not target.parent.is_dir():
        raise ValueError(f"The folder of {target} does not exist.")
    if not os.access(target.parent, os.W_OK):
        raise ValueError(f"{target} cannot be written, since its folder is read-only.")
    if target.exists() and not os.access(target, os.W_OK):
        raise ValueError(f"{target} is read-only.")


def check_ours(target: Path, is_ours: Callable[[Path], bool], what: str) -> None:
    """Refuse to replace a file that has anything in it, unless the command wrote it."""
    if target.exists() and target.stat().st_size and not is_ours(target):
        raise ValueError(
            f"{target} exists, and is not {what}. Name another file, or pass --overwrite."
        )


@contextmanager
def naming(target: Path | str, *drafts: Path) -> Iterator[None]:
    """Give the target's path to an error in writing it, which has none or a draft's."""
    try:
        yield
    except OSError as error:
        is_nameless = error.filename is None and error.errno in _WRITE_ERRORS
        if error.errno and (is_nameless or str(error.filename) in map(str, drafts)):
            raise OSError(error.errno, os.strerror(error.errno), str(target)) from error
        raise


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a draft, which becomes `target` only if the block ends without an error."""
    draft = target.with_name(f"{target.name}.{os.getpid()}{_DRAFT_SUFFIX}")
    with naming(target, draft):
        try:
            draft.touch(target.stat().st_mode & 0o777 if target.exists() else 0o666)
            yield draft
            # Or a power cut could leave an empty file in place of both.
            with draft.open("ab") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def remove_drafts(target: Path) -> None:
    """Those of processes that were killed."""
    for draft in target.parent.glob(f"{glob.escape(target.name)}.*{_DRAFT_SUFFIX}"):
        if draft.name.removeprefix(f"{target.name}.").removesuffix(_DRAFT_SUFFIX).isdigit():
            draft.unlink(missing_ok=True)
