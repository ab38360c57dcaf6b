"""The command `treeauto`. A plugin builds on `automata.cli.options` and `automata.cli.streams`."""

from automata.cli.app import main

__all__ = ["main"]
