"""The command line of a benchmark that is one file of seeded sections."""

import argparse


def run_sections(sections, parser: argparse.ArgumentParser):
    """Each section is a function of the parsed options, which also have its `seeds`."""
    named = {section.__name__: section for section in sections}
    parser.add_argument("section", nargs="?", choices=named, help="without it, all")
    parser.add_argument("--seed", type=int, default=1000, help="the first; tune below 1000 only")
    parser.add_argument("--runs", type=int, default=10, help="the number of seeds")
    options = parser.parse_args()
    options.seeds = range(options.seed, options.seed + options.runs)
    for name in [options.section] if options.section else named:
        named[name](options)
