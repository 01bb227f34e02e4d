"""Parse the command line. A command imports what it needs only when it runs, so help is quick."""

from __future__ import annotations

import argparse
import signal
import sys
from collections.abc import Sequence
from dataclasses import fields
from importlib import import_module
from typing import Any, NoReturn

import foldlens
from foldlens.spec.errors import FoldlensError, from_system
from foldlens.spec.options import ModelOptions, PatchOptions, TraceOptions

_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"foldlens: {message}; see `{self.prog} --help`.\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="foldlens", description="Watch a fold form inside AlphaFold 3.")
    parser.add_argument("--version", action="version", version=foldlens.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    for name, kind, text in (
        ("trace", TraceOptions, "read every block, with and without the alignment"),
        ("patch", PatchOptions, "restore the alignment's signal at anchor residues only"),
    ):
        command = _command(commands, name, f"cli.experiments:{name}", text)
        command.add_argument("source", metavar="INPUT", help="an A3M or FASTA file")
        command.add_argument("--out", required=True, metavar="DIR", help="a new folder for the run")
        command.add_argument("--reference", metavar="FILE", help="a PDB or mmCIF file to score by")
        _add_options(command, kind)

    command = _command(commands, "inspect", "cli.inspect:inspect", "say what an input holds")
    command.add_argument("source", metavar="INPUT", help="an A3M or FASTA file")
    command.add_argument("--json", dest="as_json", action="store_true", help="answer in JSON")

    probes = commands.add_parser("probes", help="fit or describe a model's probes")
    actions = probes.add_subparsers(required=True, metavar="ACTION")
    command = _command(actions, "fit", "cli.probes:fit", "fit probes on a folder of alignments")
    command.add_argument("folder", metavar="FOLDER", help="holds NAME.a3m for each protein")
    command.add_argument("--out", metavar="FILE", help="where to save them, if not with the model")
    command.add_argument("--penalty", type=float, help="in place of cross-validation (paper: 1)")
    _add_options(command, ModelOptions)
    command = _command(actions, "show", "cli.probes:show", "print penalties and held-out errors")
    command.add_argument("--model", help="a model's name, or the path of a weight file")
    command.add_argument("--probes", metavar="FILE", help="a probe file, if not the model's own")

    command = _command(commands, "demo", "cli.demo:demo", "show CheY's fold forming, in PyMOL")
    command.add_argument("--out", metavar="DIR", help="write a picture and a session; no window")
    _command(commands, "worker", "worker.serve:serve", "serve PyMOL over standard input and output")
    return parser


def _command(commands: Any, name: str, function: str, text: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=text, description=text)
    parser.set_defaults(function=function)
    return parser


def _add_options(parser: argparse.ArgumentParser, kind: type[ModelOptions]) -> None:
    for option in fields(kind):
        text, flag = option.metadata["help"], f"--{option.name}"
        if option.default is False:
            parser.add_argument(flag, action="store_true", help=text)
        elif bare := option.metadata.get("bare"):
            parser.add_argument(flag, nargs="?", const=bare, help=f"{text} ({bare} if not given)")
        else:
            default = "" if option.default is None else f" ({option.default})"
            parser.add_argument(flag, help=text + default)


def main(argv: Sequence[str] | None = None) -> None:
    arguments = vars(build_parser().parse_args(argv))
    module, function = arguments.pop("function").split(":")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleared away
    try:
        getattr(import_module(f"foldlens.{module}"), function)(**arguments)
    except FoldlensError as error:
        sys.exit(f"foldlens: {error}")
    except OSError as error:
        sys.exit(f"foldlens: {from_system(error)}")
    except ModuleNotFoundError as error:
        sys.exit(f"foldlens: {error.name} is not installed; install foldlens with its [all] extra.")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
