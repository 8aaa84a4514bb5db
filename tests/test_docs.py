"""The examples in the README, the manual and the docstrings do what they say."""

import doctest
import re
from importlib import import_module
from pathlib import Path
from textwrap import dedent

import pytest
from commands import run

import halfstreet
from halfstreet.cli.streams import Status

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PACKAGE = Path(halfstreet.__file__).parent
MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if re.search(r"(?m)^\s*>>> ", path.read_text("utf-8"))
]
FENCE = re.compile(r"(?ms)^( *)(`{3,})(\w*)[^\n]*\n(.*?)^\1\2$")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_page(text, name):
    """Run a page's blocks from top to bottom, in one namespace and the current folder."""
    namespace = {"__name__": "__main__"}
    for block in FENCE.finditer(text):
        kind, code, line = block[3], dedent(block[4]), text.count("\n", 0, block.start(4))
        if kind == "python":
            exec(compile("\n" * line + code, name, "exec"), namespace)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(code, namespace, name, name, line)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            namespace |= test.globs
        elif kind == "console":
            run_session(code, f"{name}:{line}")
        elif kind in ("toml", "latex") and (file := re.match(r"[#%] *([\w./-]+\.\w+) *\n", code)):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(file[1]).write_text(code, "utf-8")


def run_session(session, place):
    before, *commands = re.split(r"(?m)^\$ ", session)
    assert not before.strip(), f"{place}: a console block starts with a command"
    for command, *shown in map(str.splitlines, commands):
        assert command.startswith("halfstreet"), f"{place}: `{command}` belongs in an sh block"
        result = run(command.removeprefix("halfstreet"))
        output = result.out + result.err
        parts = [part for line in shown for part in line.split("...") if part.strip()]
        # A command may fail only in an example that shows what it then prints.
        assert result.status == 0 or (parts and result.status != Status.FAULT), f"{place}\n{output}"
        missing = [part for part in parts if " ".join(part.split()) not in " ".join(output.split())]
        assert not missing, f"{place}: `{command}` printed\n{output}"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page):
    run_page(page.read_text("utf-8"), str(page))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text("utf-8")))
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    result = doctest.testmod(import_module(name), optionflags=FLAGS)
    assert result.attempted and not result.failed


@pytest.mark.parametrize(
    "block",
    [
        "python\nassert 1 == 2",
        "pycon\n>>> 1 + 1\n3",
        "console\n$ halfstreet --version\nfullstreet",
        "console\n$ halfstreet derive nothing\n...",
    ],
)
def test_a_wrong_example_fails(block):
    with pytest.raises(AssertionError):
        run_page(f"```{block}\n```\n", "page.md")
