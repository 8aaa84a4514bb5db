"""Results as JSON values. A formula is a string in SymPy's syntax, in the game's own symbols."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from sympy import Basic

from halfstreet.errors import LimitError
from halfstreet.limits import check_time
from halfstreet.notation.printing import text
from halfstreet.publish.records.any_size import any_size_record
from halfstreet.results.any_size import AnySize
from halfstreet.results.strategy import EV, Incentive
from halfstreet.rules.game import Game
from halfstreet.solvers.point.behaviour import unreached

if TYPE_CHECKING:
    from halfstreet.audit.claims import Claims
    from halfstreet.audit.verdict import Counterexample, Verdict
    from halfstreet.results.derivation import Derivation, Optimum
    from halfstreet.results.equilibrium import Regime

Record = dict[str, Any]
_UNKNOWN = {"unique": None, "bounds": None}


def solution_record(solution: Any) -> Record:
    details = _Details()
    record = {
        "title": solution.game.title,
        "exact": solution.complete,
        "complete": solution.complete,
        "at": _formulas(solution.at),
        "ev": _ev(solution.ev),
        "equity": _ev(solution.equity),
        "exploitability": text(solution.exploitability),
        **_play(solution),
    }
    if solution.locks:
        record["cost"] = details.add("cost", partial(_cost, solution))
    if isinstance(solution, AnySize):
        record |= any_size_record(solution, details.add)
    details.add("evs", partial(_add_evs, record, solution))
    details.add("bounds", partial(_add_bounds, record, solution))
    return record | {"omitted": details.omitted}


def derivation_record(derivation: Derivation) -> Record:
    """The cheap parts come first, so that a time limit costs only the last details."""
    details, game = _Details(), derivation.game
    regimes: list[Record] = [
        {"where": text(r.where), "ev": _ev(r.ev), "equity": _ev(r.equity)}
        for r in derivation.regimes
    ]
    pairs = list(zip(regimes, derivation.regimes, strict=True))
    for record, regime in pairs:
        record |= details.add("strategy", partial(_play, regime)) or {"strategy": [], "locks": []}
        record |= details.add("equations", partial(_equations, regime)) or {"equations": []}
    cost = details.add("cost", partial(_cost, derivation)) if game.locks else None
    slopes = details.add("slopes", partial(_slopes, derivation)) or []
    for record, regime in pairs:
        details.add("evs", partial(_add_evs, record, regime))
        if isinstance(regime, AnySize):
            record |= any_size_record(regime, details.add)
    for record, regime in pairs:
        details.add("bounds", partial(_add_bounds, record, regime))
    return {
        **_game(game),
        "complete": derivation.complete,
        "shortfall": derivation.shortfall or None,
        "regimes": regimes,
        "optimum": list(map(_optimum, derivation.optimum)),
        "slopes": slopes,
        "cost": cost,
        "omitted": details.omitted,
    }


class _Details:
    """Works out the parts that take time, and notes those that it has to leave out."""

    def __init__(self) -> None:
        self.omitted: dict[str, str] = {}
        self._interrupted = False

    def add(self, part: str, work: Callable[[], Any]) -> Any:
        try:
            if self._interrupted:
                raise KeyboardInterrupt
            check_time()
            return work()
        except (LimitError, KeyboardInterrupt) as error:
            self._interrupted = isinstance(error, KeyboardInterrupt)
            self.omitted[part] = str(error) or "it was interrupted"
            return None


def _cost(result: Any) -> Record:
    from halfstreet.analysis.locks import lock_cost, lock_effect
    from halfstreet.publish.records.locking import cost_record, effect_record

    if hasattr(result, "regimes"):
        return cost_record(lock_cost(result))
    return effect_record(lock_effect(result))


def _game(game: Game) -> Record:
    return {
        "title": game.title,
        "parameters": list(map(str, game.parameters)),
        "choose": list(map(str, game.choose)),
        "domain": text(game.domain),
    }


def _play(equilibrium: Any) -> Record:
    strategy = [
        {
            "player": play.seat.value,
            "line": play.line,
            "hand": play.hand,
            "action": play.action,
            "frequency": text(play.frequency),
            "ev": None,
            "on_path": play.on_path,
            **_UNKNOWN,
        }
        for play in equilibrium.strategy
    ]
    record = {"strategy": strategy, "locks": list(map(_lock, equilibrium.locks))}
    return record | _bands(equilibrium) if hasattr(equilibrium, "bands") else record


def _bands(equilibrium: Any) -> Record:
    bands = [
        {
            "player": band.seat.value,
            "line": band.line,
            "action": band.action,
            "low": text(band.low),
            "high": text(band.high),
            "on_path": band.on_path,
        }
        for band in equilibrium.bands
    ]
    thresholds = [
        _place(key) | {"value": text(value), **_UNKNOWN}
        for key, value in equilibrium.thresholds.items()
    ]
    return {"bands": bands, "thresholds": thresholds}


def _add_evs(record: Record, equilibrium: Any) -> None:
    for entry in record["strategy"]:
        key = entry["line"], entry["hand"], entry["action"]
        entry["ev"] = _formula(equilibrium.action_evs.get(key))


def _add_bounds(record: Record, equilibrium: Any) -> None:
    if isinstance(equilibrium, AnySize):  # only one equilibrium is known
        return
    if "thresholds" in record:
        entries: dict[Any, Record] = {(e["line"], e["place"]): e for e in record["thresholds"]}
        # Only the equilibria with the same order of thresholds are known.
        for key in entries.keys() & equilibrium.varying:
            entries[key]["unique"] = False
    else:
        entries = {(e["line"], e["hand"], e["action"]): e for e in record["strategy"]}
        idle = set(unreached(equilibrium.families.values()))
        for key, entry in entries.items():
            entry["unique"] = key not in equilibrium.varying and key not in idle
    for key in entries.keys() & equilibrium.bounds.keys():
        entries[key]["bounds"] = list(map(text, equilibrium.bounds[key]))


def _place(key: tuple[Any, ...] | str) -> Record:
    """The key of a frequency or of a threshold, or a meaning in words."""
    if isinstance(key, str):
        return {"meaning": key}
    names = ("line", "hand", "action") if len(key) == 3 else ("line", "place")
    return dict(zip(names, key, strict=True))


def _equations(regime: Regime) -> Record:
    equations = [
        {
            "player": each.seat.value,
            "hand": each.hand,
            "line": each.line,
            "actions": list(each.actions),
            "equation": text(each.equation),
        }
        for each in regime.equations
    ]
    return {
        "equations": equations,
        "lock_equations": list(map(text, regime.lock_equations)),
        "unknowns": {str(symbol): _place(key) for symbol, key in regime.unknowns.items()},
        "solution": _formulas(regime.solution),
    }


def _lock(paid: Incentive) -> Record:
    return {
        "line": paid.lock.line,
        "action": paid.lock.action,
        "hand": paid.lock.hand,
        "frequency": text(paid.lock.frequency),
        "incentive": text(paid.incentive),
        "reached": paid.reached,
    }


def _optimum(optimum: Optimum) -> Record:
    return {
        "where": text(optimum.where),
        "sizes": _formulas(optimum.sizes),
        "kinds": {str(size): kind for size, kind in optimum.kinds.items()},
        "ev": _ev(optimum.ev),
    }


def _slopes(derivation: Derivation) -> list[Record]:
    return [
        {
            "regime": derivation.regimes.index(slope.regime),
            "size": str(slope.size),
            "player": slope.seat.value,
            "derivative": text(slope.derivative),
            "trend": slope.trend,
            "roots": [{"value": text(root.value), "fate": root.fate} for root in slope.roots],
        }
        for slope in derivation.slopes
    ]


def verdicts_record(sources: Sequence[Claims], verdicts: Sequence[Verdict]) -> Record:
    return {
        "passed": all(verdict.passed for verdict in verdicts),
        "claims": list(map(_verdict, verdicts)),
        "uncovered": [
            {"source": source.source, "number": e.number, "file": e.file, "line": e.line}
            for source in sources
            for e in source.uncovered
        ],
        "coverage": [
            {
                "source": source.source,
                "statements": len(source.article.statements),
                "checked": len(source.article.statements) - len(source.unchecked),
                "unchecked": [
                    {
                        "number": e.number or None,
                        "file": e.file,
                        "line": e.line,
                        "displayed": e.displayed,
                    }
                    for e in source.unchecked
                ],
            }
            for source in sources
            if source.article
        ],
    }


def _verdict(verdict: Verdict) -> Record:
    claim = verdict.claim
    return {
        "source": claim.source,
        "id": claim.id,
        "verdict": verdict.verdict,
        "expect": claim.expect,
        "passed": verdict.passed,
        "reason": verdict.reason,
        "error": "\n".join(map(str, verdict.problems)) or None,
        "says": claim.says,
        "sentence": claim.sentence or None,
        "read_as": verdict.read_as,
        "domain": _formula(verdict.domain),
        "edges": list(map(_formula, verdict.edges)),
        "origin": claim.origin,
        "note": claim.note or None,
        "game": claim.game_name or None,
        "derived": _formula(verdict.derived),
        "holds_where": _formula(verdict.holds_where),
        "counterexample": verdict.counterexample and _counterexample(verdict.counterexample),
        "correction": verdict.correction or None,
        "equilibria": verdict.equilibria,
        "file": claim.file,
        "line": claim.line,
    }


def _counterexample(found: Counterexample) -> Record:
    values = {"printed": found.printed, "true": found.true, "loss": found.loss}
    return {"point": _formulas(found.point), **_formulas(values)}


def _ev(ev: EV) -> Record:
    return {"oop": text(ev.oop), "ip": text(ev.ip)}


def _formulas(formulas: Mapping[Any, Basic | None]) -> Record:
    return {str(name): _formula(formula) for name, formula in formulas.items()}


def _formula(formula: Basic | None) -> str | None:
    return None if formula is None else text(formula)
