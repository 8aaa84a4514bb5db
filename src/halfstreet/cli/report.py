"""`halfstreet report`."""

import argparse

from halfstreet import library
from halfstreet.cli import options
from halfstreet.cli.streams import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    bundled = ", ".join(library.ARTICLES)
    add(
        "sources", nargs="*", metavar="SOURCE", help=f"games or claims, by file or name ({bundled})"
    )
    add("-o", "--output", metavar="DIR", default="report", help="the folder (%(default)s)")
    add("--pdf", action="store_true", help="also compile it, with latexmk")
    options.add_at(parser, "the values at which to draw the figures")
    options.add_time_limit(parser, "for each game and each claim")


def run(args: argparse.Namespace) -> Status:
    from halfstreet.publish.files import check_writable
    from halfstreet.publish.report import write_report

    check_writable(args.output, folder=True)
    write_report(args.sources, args.output, at=args.at, pdf=args.pdf)
    return Status.DONE
