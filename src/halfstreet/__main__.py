"""`python -m halfstreet`."""

from halfstreet.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
