"""One self-contained page that explains a run of `learn`."""

from bridge.report.page import write_report

__all__ = ["write_report"]
