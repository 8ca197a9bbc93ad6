"""How long large results take to show and export: `nox -s bench -- display FOLDER`."""

import argparse
import statistics
import time

import attrs

import codeintel

HITS, EDGES, RUNS = 5000, 2000, 5


def report(name, value, methods):
    for method in methods:
        times = []
        for _ in range(RUNS + 1):
            start = time.perf_counter()
            made = getattr(value, method)()
            times.append((time.perf_counter() - start) * 1000)
        size = f", {len(made) / 1000:,.0f} kB" if isinstance(made, str) else ""
        print(f"{name}, {method}: first {times[0]:,.0f} ms, then {statistics.median(times[1:]):,.0f} ms{size}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help=f"a checkout with at least {EDGES:,} imports")
    with codeintel.sync.connect(parser.parse_args().folder) as code:
        hits, imports = code.search("return", limit=HITS), code.dependency_map(".")
    imports = attrs.evolve(imports, edges=imports.edges[:EDGES], cycles=())
    report(f"{len(hits):,} hits", hits, ["_repr_html_", "to_records", "to_pandas"])
    exports = ["_repr_html_", "to_svg", "to_dot", "to_mermaid", "to_networkx", "to_pandas"]
    report(f"{len(imports.edges):,} edges", imports, exports)
