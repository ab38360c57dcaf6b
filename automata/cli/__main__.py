"""`python -m automata.cli` is `treeauto`."""

from automata.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
