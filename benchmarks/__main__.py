"""Runs every benchmark in turn, each in a process of its own. Use an idle machine."""

import subprocess
import sys

BENCHMARKS = (
    *("build", "idioms", "interfaces", "inside", "export", "readers", "scale"),
    *("audit", "features", "methods", "sampling", "language"),
)

for name in BENCHMARKS:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
