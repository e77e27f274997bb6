"""Run each peer beside us and print the ratios: `python benchmarks/run.py [NAME...]`. It needs the real data."""

import importlib
import sys

from coursekit.console import plain_errors

BENCHMARKS = ("part1", "student", "overhead", "rnn", "cleaning")

print("| Work | Peer | Peer, s | Ours, s | Ratio | Target |\n|---|---|---|---|---|---|")
with plain_errors():
    for name in sys.argv[1:] or BENCHMARKS:
        for work, peer, theirs, ours, target in importlib.import_module(name).rows():
            missed = "" if theirs / ours >= target else ", missed"
            print(
                f"| {work} | {peer} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f} | {target:g}{missed} |",
                flush=True,
            )
