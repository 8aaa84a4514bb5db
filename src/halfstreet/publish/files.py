"""Write a set of files so that a failed run leaves the old ones whole."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from halfstreet.errors import InputError, Problem

Name = TypeVar("Name", bound=str | os.PathLike[str])


def write_files(files: Mapping[Name, str | bytes]) -> None:
    """Write all of the files or none, making folders as needed. Text is written as UTF-8."""
    with ExitStack() as cleanup, ExitStack() as undo:
        drafts = {}
        for name, content in files.items():
            data = (
                content.encode(errors="backslashreplace") if isinstance(content, str) else content
            )
            with _writing(name):
                if _is_stream(Path(name)):
                    Path(name).write_bytes(data)
                    continue
                target = Path(os.path.realpath(Path(name)))
                _make_folders(target.parent, undo)
                drafts[name] = target, _spare_name(target, undo)
                drafts[name][1].write_bytes(data)
        for name, (target, draft) in drafts.items():
            with _writing(name):
                _put_in_place(draft, target, cleanup, undo)
        undo.pop_all()


def check_writable(name: str | os.PathLike[str], *, folder: bool = False) -> None:
    """Refuse a place that plainly cannot be written, before any time goes into its content."""
    with _writing(name):
        path = Path(name)
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
        if nearest.is_dir() != (folder or nearest != path):
            raise OSError(f"{nearest} is {'a' if nearest.is_dir() else 'not a'} folder")
        if not os.access(nearest, os.W_OK):
            raise OSError("permission denied")


@contextmanager
def _writing(name: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", "") or str(error)
        message = f"this cannot be written ({reason}). Choose another place."
        raise InputError(Problem(message, os.fspath(name))) from None


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, is written to and never replaced."""
    return path.is_fifo() or path.is_char_device()


def _make_folders(folder: Path, undo: ExitStack) -> None:
    for place in (*reversed(folder.parents), folder):
        if not place.exists():
            place.mkdir(exist_ok=True)
            undo.callback(_remove, place)


def _put_in_place(draft: Path, target: Path, cleanup: ExitStack, undo: ExitStack) -> None:
    if target.exists():
        old = _spare_name(target, cleanup)
        shutil.copy2(target, old)
        shutil.copymode(target, draft)
        os.replace(draft, target)
        undo.callback(os.replace, old, target)
    else:
        os.replace(draft, target)
        undo.callback(_remove, target)


def _spare_name(target: Path, removal: ExitStack) -> Path:
    spare = target.with_name(f".halfstreet-{uuid4().hex}")
    removal.callback(_remove, spare)
    return spare


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.rmdir() if path.is_dir() else path.unlink()
