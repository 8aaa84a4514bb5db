import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
import sympy
from commands import run

import halfstreet
from halfstreet import LimitError
from halfstreet.cli import COMMANDS
from halfstreet.limits import lasting_interrupts
from halfstreet.solvers.parametric.regimes import FiniteRegime

SLOW = """
assume = ["b > 0", "c > 0", "P > 0"]
pot = "P"
deal = "one-deck"
oop = { range = "1..12", bets = ["c"] }
ip = { range = "1..12", bets = ["b"] }
"""


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def python(code, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, "-c", code], text=True, timeout=120, **options)


def formula(text):
    return sympy.sympify(text, {"S": sympy.Symbol("S")})


def test_help_imports_nothing_heavy():
    heavy = "{'sympy', 'rich', 'numpy', 'z3'} & {*sys.modules}"
    done = python(f"import sys, halfstreet.cli as c; c.main(['--help']); sys.exit(len({heavy}))")
    assert done.returncode == 0
    assert all(command in done.stdout for command in COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command):
    assert run(f"{command} --help").out.startswith(f"usage: halfstreet {command}")


def test_every_public_name_exists():
    assert all(callable(getattr(halfstreet, name)) for name in halfstreet.__all__)
    assert not hasattr(halfstreet, "simplex")


@pytest.mark.parametrize(
    "at",
    ["p=0.2 b=1", "p=1/5,b=1", "p=0.2 --at b=1", "p = 0.2, b = 1", "'p=0.2 b=min(1,2)'"],
)
def test_values_as_people_type_them(at):
    assert run(f"solve akqj --json --at {at}").json["ev"] == {"oop": "11/20", "ip": "9/20"}


def test_solve_reports_families_with_their_bounds():
    record = run("solve kuhn --json").json
    assert (record["ev"], record["exploitability"]) == ({"oop": "17/18", "ip": "19/18"}, "0")
    plays = {(play["line"], play["hand"], play["action"]): play for play in record["strategy"]}
    assert plays["", "Q", "bet(1)"]["bounds"] == ["0", "1/3"]
    assert plays["check", "Q", "bet(1)"]["unique"] is True


def test_a_decision_that_a_hand_never_reaches_has_no_unique_play():
    strategy = run("solve akqjt --at S=10 p=0.9 b=0.5 --json").json["strategy"]
    unused = [play for play in strategy if play["line"] == "check bet(b) raise(all-in)"]
    assert {play["unique"] for play in unused if play["hand"] == "Q"} == {False}


def test_derived_equations_hold_at_the_derived_solution():
    record = run("derive akqj-full --json").json
    (regime,), best = record["regimes"], record["optimum"][0]
    assert record["complete"] and (best["where"], best["kinds"]) == ("S >= 1", {"b": "interior"})
    assert formula(best["sizes"]["b"]).equals(formula("(S + 1)/(2*S)"))
    solution = {formula(name): formula(value) for name, value in regime["solution"].items()}
    assert len(regime["equations"]) == len(regime["unknowns"]) == 8
    for entry in regime["equations"]:
        left, right = formula(entry["equation"]).args
        assert sympy.cancel((left - right).xreplace(solution)) == 0
    assert [root["fate"] for root in record["slopes"][0]["roots"]] == ["not a legal size", "best"]


def test_unbounded_and_unused_sizes():
    assert {"oo", None} < {o["sizes"]["b"] for o in run("derive akqj --json").json["optimum"]}


def test_uniform_games_and_locks():
    thresholds = run("solve von-neumann --json").json["thresholds"]
    assert thresholds[0]["value"] == "1/9"
    (lock,) = run("solve akq-call-lock --at b=1 f=3/4 --json").json["locks"]
    assert lock["incentive"] == "1/2"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("derve akq", "invalid choice"),
        ("derive", "GAME"),
        ("derive akqjj", 'Did you mean "akqj"'),
        ("derive akq --jsno", "try --json"),
        ("derive akq --time-limit soon", "number of seconds"),
        ("derive akq --time-limit nan", "number of seconds"),
        ("derive broken.toml", "broken.toml:1"),
        ("solve akqj", "--at p="),
        ("solve akqj p=0.2", "put --at before"),
        ("solve --at p=0.2 akqj", "'akqj' is not NAME=VALUE"),
        ("solve akqj --at p=0.2 p=0.3", "two values"),
        ("solve akqj --at p=0,2", "comma"),
        ("solve akqj --at p=2", "p <= 1"),
        ("solve akqj --at x=2", 'no symbol "x"'),
        ("solve kuhn --line check", "river spot"),
        ("solve kuhn --exploitability 5", "0.1%"),
        ("export akq", "--to"),
        ("export akq --to python -o .", "is a folder"),
        ("export akq -o broken.toml/akq.py", "is not a folder"),
        ("report akq -o broken.toml", "is not a folder"),
        ("verify broken.toml missing.toml", "missing.toml"),
        ("verify paper.tex", "init --from paper.tex"),
        ("list nothing", "bundled names"),
    ],
)
def test_bad_input_gets_a_message(command, message):
    Path("broken.toml").write_text("pot = [")
    Path("paper.tex").write_text("$b = 1$")
    result = run(command)
    assert (result.status, result.out) == (2, "")
    assert message in result.err and "Traceback" not in result.err


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: halfstreet.solve({"oop": {"range": "K"}}), r"Game\(\*\*keys\)"),
        (lambda: halfstreet.derive(None), "NoneType"),
        (lambda: halfstreet.solve("akq", "b=1"), "`at` maps"),
        (lambda: halfstreet.solve("akqj"), "`at` in Python"),
        (lambda: halfstreet.verify(["locking"]), "each argument"),
    ],
)
def test_a_slip_in_python_gets_a_message(slip, message):
    with pytest.raises(halfstreet.InputError, match=message):
        slip()


def test_verify_says_when_it_passes_over_your_claims():
    assert "claims.toml" not in run("verify --only nothing").err
    Path("claims.toml").touch()
    assert "halfstreet verify claims.toml" in run("verify --only nothing").err


def test_warnings_go_to_standard_error():
    Path("game.toml").write_text('stack = 10\noop.range = ["K"]\nip = {range = ["A"], bets = [33]}')
    result = run("solve game.toml --json")
    assert result.json["ev"]["ip"] == "1" and "33%" in result.err


def test_a_derivation_that_runs_out_of_time_is_marked_and_not_exported():
    Path("slow.toml").write_text(SLOW)
    result = run("derive slow.toml --json --time-limit 0")
    assert (result.status, result.json["complete"]) == (3, False)
    Path("slow.py").write_text("old")
    assert run("export slow.toml -o slow.py --time-limit 0").status == 3
    assert Path("slow.py").read_text() == "old"


@pytest.mark.parametrize("stop", [LimitError("the time limit was reached"), KeyboardInterrupt()])
def test_details_that_take_too_long_do_not_cost_the_results(monkeypatch, stop):
    def stopped(_):
        raise stop

    monkeypatch.setattr(FiniteRegime, "equations", property(stopped))
    record, text = run("derive akqj-full --json"), run("derive akqj-full")
    assert record.status == 3 and "equations" in record.json["omitted"] and record.json["optimum"]
    assert "b* = (1 + S)/(2*S)" in text.out


def test_print_shows_what_the_command_shows():
    assert f"{halfstreet.derive('akqj')}\n" == run("derive akqj").out
    assert f"{halfstreet.solve('kuhn')}\n" == run("solve kuhn").out
    assert f"{halfstreet.verify('uniform')}\n" == run("verify uniform").out


def test_the_program_gives_the_status_and_output_of_its_supervised_command():
    done = subprocess.run(
        [sys.executable, "-m", "halfstreet", "solve", "akqj"], capture_output=True
    )
    assert (done.returncode, done.stdout) == (2, b"")
    assert done.stderr.decode() == run("solve akqj").err


def test_an_interrupt_that_lands_in_a_finaliser_is_not_lost():
    class Interrupted:
        def __del__(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), lasting_interrupts():
        Interrupted()
        for _ in range(500):
            time.sleep(0.01)


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    done = python("from halfstreet.cli import main; exit(main(['list']))", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_ascii_terminal():
    Path("game.toml").write_text('title = "é♠"\noop.range = ["K"]\nip.range = ["A"]', "utf-8")
    code = "from halfstreet.cli import main; exit(main(['list']) + main(['derive', 'game.toml']))"
    done = python(code, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and done.stdout.isascii()


def test_a_listed_game_can_be_copied_and_exported():
    assert "kuhn" in [game["name"] for game in run("list --json").json["games"]]
    Path("mine.toml").write_text(run("list kuhn").out)
    assert run("export mine.toml -o out/mine.py").status == 0
    assert Path("out/mine.py").read_text() == run("export kuhn --to python").out


def test_the_ratio_of_bluffs_is_not_promised_where_a_bluff_may_win(tmp_path):
    game = tmp_path / "game.toml"
    game.write_text(
        'pot = "P"\nassume = ["P > 0", "0 < u < 1/2"]\nupset = "u"\nchoose = ["b"]\nstack = 3\n'
        'oop = { range = ["K"] }\nip = { range = ["A", "Q"], bets = ["b"] }\n'
    )
    text = " ".join(run(f"derive {game}").out.split())
    assert "A balanced bet of s holds" in text and "if bluffs never win" in text
