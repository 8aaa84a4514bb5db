"""Print a solution or derivation. Its details are worked out when read, so they are limited too."""

from typing import Any

from halfstreet import limits
from halfstreet.cli.streams import console, print_json, tell

OVERTIME_SECONDS = 5.0


def print_within_limit(result: Any, as_json: bool, *, hurry: bool = False) -> bool:
    """Print all that there is time for, and return whether that was everything."""
    from halfstreet.publish import records

    derived = hasattr(result, "regimes")
    seconds = OVERTIME_SECONDS if hurry else max(limits.seconds_left(), OVERTIME_SECONDS)
    with limits.overtime(seconds):
        if as_json:
            record = (
                records.derivation_record(result) if derived else records.solution_record(result)
            )
            print_json(record)
            for part, reason in record["omitted"].items():
                tell(f"Left out {part}: {reason}.")
            return not record["omitted"]
        from halfstreet.publish import terminal

        (terminal.show_derivation if derived else terminal.show_solution)(result, console())
        return limits.seconds_left() > 0
