"""`halfstreet init`."""

import argparse
import json
import os
import re
import shlex
from pathlib import Path

from halfstreet.cli.streams import Status
from halfstreet.errors import InputError, Problem

WORKFLOW = ".github/workflows/claims.yml"
_FILES = ("game.toml", "claims.toml", "article.tex", WORKFLOW)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", metavar="DIR", help="(this folder)")


def run(args: argparse.Namespace) -> Status:
    from halfstreet.publish.files import check_writable, write_files

    folder, templates = Path(args.folder), Path(__file__).with_name("templates")
    check_writable(folder, folder=True)
    files = {folder / name: (templates / Path(name).name).read_text("utf-8") for name in _FILES}
    if taken := [path for path in files if os.path.lexists(path)]:
        message = "this exists, so nothing was written. Name a new folder: `halfstreet init DIR`."
        raise InputError(*(Problem(message, str(path)) for path in taken))
    if origin := _origin():
        text = files[folder / WORKFLOW]
        files[folder / WORKFLOW] = text.replace("HALFSTREET }}", f"HALFSTREET || '{origin}' }}}}")
    write_files(files)
    for path in files:
        print(f"Wrote {path}")
    print(f"Next: halfstreet verify {shlex.quote(str(folder / 'claims.toml'))}")
    if not origin:
        print("On GitHub, set the repository variable HALFSTREET to where pip finds halfstreet.")
    return Status.DONE


def _origin() -> str:
    """The git URL or wheel URL that this copy was installed from, less any password."""
    from importlib.metadata import distributions

    records = (found.read_text("direct_url.json") for found in distributions(name="halfstreet"))
    record = json.loads(next(records, None) or "{}")
    url = re.sub(r"//[^/]*@", "//", record.get("url", ""))
    if commit := record.get("vcs_info", {}).get("commit_id"):
        url = f"git+{url}@{commit}"
    return url if re.fullmatch(r"(git\+)?https://[\w./@~%+:-]+", url) else ""
