"""Claims and verdicts: the only code that sees a printed formula."""
