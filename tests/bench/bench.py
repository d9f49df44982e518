"""Measures torchenum and its peers in turns, and prints their ratios. `./run bench` runs it."""

import csv
import filecmp
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from rig import LOAD_CORE, ROOT, SCRATCH, Call, Server, load, require, serving

ROUNDS = 21  # Many short rounds, so that a busy spell of the machine slows both sides alike.
BIN = ROOT / "build/bin"
CONNECTIONS = 8
with open(ROOT / "tests/data/core_enums.tsv") as table:
    NAMES = [row[1] for row in csv.reader(table, delimiter="\t") if row[0] == "c10::ScalarType"]

Trial = Callable[[], float]


def in_turns(*trials: Trial) -> list[list[float]]:
    """Each trial's seconds in each round, after a round to warm up."""
    rounds = [[trial() for trial in trials] for _ in range(ROUNDS + 1)][1:]
    return [list(column) for column in zip(*rounds, strict=True)]


def duration(samples: list[float]) -> str:
    seconds = statistics.median(samples)
    scale, unit = next(u for u in [(1e-3, "ms"), (1e-6, "us"), (0, "ns")] if seconds >= u[0])
    return f"{seconds / (scale or 1e-9):.3g} {unit}"


def report(work: str, peer: str, ours: list[float], theirs: list[float], target: float = 0) -> None:
    ratios = [their / our for our, their in zip(ours, theirs, strict=True)]
    median = statistics.median(ratios)
    verdict = f"{target:g}x, {'met' if median >= target else 'MISSED'}" if target else "none"
    spread = f"{median:.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"
    cells = [work, duration(ours), peer, duration(theirs), spread, verdict]
    print(f"| {' | '.join(cells)} |", flush=True)


def our_server(binaries: Path = BIN) -> list[object]:
    listen = ["--listen", "127.0.0.1:PORT", "--metrics-listen", "127.0.0.1:0"]
    return [binaries / "torchenum-server", *listen]


def one_lookup() -> Call:
    return Call("LookupByValue", 'enum_name: "ScalarType" value: 15')


def saturate(call: Call, server: Server) -> float:
    return call.cpu_per_call(server, 10_000, "-c", CONNECTIONS, "-m", 16)


def single_calls(build: str, binaries: Path, target: float) -> None:
    call = one_lookup()
    with (
        serving(*our_server(binaries)) as ours,
        serving(binaries / "stock_server", "127.0.0.1:PORT") as stock,
    ):
        require('name: "BFloat16"' in call.reply(ours), "our reply")
        require(call.reply(ours) == call.reply(stock), "the stock server's reply")
        samples = in_turns(partial(saturate, call, ours), partial(saturate, call, stock))
    report(f"LookupByValue on {build}, server CPU", "stock gRPC", *samples, target)


def floor() -> None:
    call = one_lookup()
    with serving(*our_server()) as ours:
        page = SCRATCH / "torchenum.v1.EnumService" / call.method
        page.parent.mkdir()
        page.write_bytes(call.raw_reply(ours))
        with serving("nghttpd", "--no-tls", "-a", "127.0.0.1", "-d", SCRATCH, "PORT") as static:
            require(call.reply(ours) == call.reply(static), "nghttpd's reply")
            samples = in_turns(partial(saturate, call, ours), partial(saturate, call, static))
            report("LookupByValue on Debian, server CPU", "nghttpd", *samples)

            rate = (
                int(0.5 / statistics.median(samples[0])) // CONNECTIONS
            )  # Half of what we can do.
            latencies: dict[tuple[int, int], list[float]] = {}
            for server in [ours, static] * ROUNDS:
                log = SCRATCH / "latencies"
                log.write_text("")
                flags = ["-c", CONNECTIONS, "-m", 16, "--rps", rate, "--log-file", log]
                call.cpu_per_call(server, rate * CONNECTIONS, *flags)
                micros = [int(line.split()[2]) for line in log.read_text().splitlines()]
                cuts = statistics.quantiles(micros, n=100)
                for percent in [50, 99]:
                    latencies.setdefault((server.pid, percent), []).append(cuts[percent - 1] / 1e6)
    for percent in [50, 99]:
        work = f"The same, p{percent} at {rate * CONNECTIONS:,} calls/s"
        report(work, "nghttpd", latencies[ours.pid, percent], latencies[static.pid, percent])


def batch_trial(server: Server, values: list[int]) -> Trial:
    call = Call("BatchLookup", f'enum_name: "ScalarType" values: {values}')
    reply = call.reply(server)
    names = re.findall(r'^  name: "(\w+)"', reply, re.MULTILINE)
    found = [names[int(index)] for index in re.findall(r"^indexes: (\d+)", reply, re.MULTILINE)]
    require(found == [NAMES[value] for value in values], "the batch's reply")
    return lambda: call.cpu_per_call(server, 10_000_000 // len(values), "-m", 4) / len(values)


def batches() -> None:
    values = random.Random(1).choices(range(len(NAMES)), k=100_000)
    keys = values[:10_000]
    redis_command = ["redis-server", "--bind", "127.0.0.1", "--port", "PORT", "--save", ""]
    with serving(*our_server()) as ours, serving(*redis_command) as redis:
        load(
            "redis-cli",
            "-p",
            redis.port,
            "MSET",
            *(word for pair in enumerate(NAMES) for word in pair),
        )
        found = load("redis-cli", "-p", redis.port, "MGET", *keys).decode().split()
        require(found == [NAMES[key] for key in keys], "Redis's reply")

        def mget() -> float:
            before = redis.cpu_seconds()
            load("redis-benchmark", "-p", redis.port, "-c", 4, "-n", 200, "-q", "MGET", *keys)
            return (redis.cpu_seconds() - before) / 200 / len(keys)

        small, large, theirs = in_turns(batch_trial(ours, keys), batch_trial(ours, values), mget)
    report("Batch of 10,000, server CPU an item", "Redis MGET", small, theirs, 10)
    report("Batch of 100,000, server CPU an item", "our 10,000", large, small, 1)


def local_table() -> None:
    flags = [f"repetitions={ROUNDS}", "enable_random_interleaving", "min_time=0.2", "format=json"]
    runs = json.loads(load(BIN / "table_bench", *(f"--benchmark_{flag}" for flag in flags)))[
        "benchmarks"
    ]
    require(not any(run.get("error_occurred") for run in runs), "the tables' answers")
    for key, peer, target in [
        ("Name", "MagicEnum", 1.5),
        ("Name", "Protobuf", 4),
        ("Value", "Protobuf", 5),
        ("Value", "MagicEnum", 0.5),
    ]:
        ours, theirs = (
            [run["cpu_time"] / 1e9 for run in runs if run["name"] == f"{who}By{key}"]
            for who in ["Table", peer]
        )
        report(f"Local table by {key.lower()}", peer, ours, theirs, target)


def timed(output: str, *command: object, stdin: Path = Path("/dev/null")) -> float:
    with open(stdin) as source, open(SCRATCH / output, "w") as sink:
        start = time.perf_counter()
        subprocess.run([*LOAD_CORE, *map(str, command)], stdin=source, stdout=sink, check=True)
        return time.perf_counter() - start


def cold_cli() -> None:
    with serving(*our_server()) as server:
        request = ["-d", '{"enum_name":"ScalarType","value":15}', f"127.0.0.1:{server.port}"]
        ours = ["ours", BIN / "torchenum", "lookup", "ScalarType", 15]
        theirs = [
            "theirs",
            "grpcurl",
            "-plaintext",
            *request,
            "torchenum.v1.EnumService/LookupByValue",
        ]
        samples = in_turns(
            *(lambda c=c: statistics.median(timed(*c) for _ in range(10)) for c in [ours, theirs])
        )
    require(
        all("BFloat16" in (SCRATCH / who).read_text() for who in ["ours", "theirs"]), "the answers"
    )
    report("One CLI look-up from cold", "grpcurl", *samples, 0.5)


def stream() -> None:
    lines = SCRATCH / "lines"
    lines.write_text(
        "".join(random.Random(1).choices([f"{i}\n" for i in range(len(NAMES))], k=10_000_000))
    )
    array = "; ".join(f'a["{value}"] = "{name}\\t{value}"' for value, name in enumerate(NAMES))
    samples = in_turns(
        partial(
            timed,
            "ours",
            BIN / "torchenum",
            "lookup",
            "dtype",
            "-",
            "--release",
            "2.5",
            stdin=lines,
        ),
        partial(timed, "theirs", "mawk", f"BEGIN {{ {array} }} {{ print a[$0] }}", stdin=lines),
    )
    require(filecmp.cmp(SCRATCH / "ours", SCRATCH / "theirs", shallow=False), "the decoded lines")
    report("10 million lines through `lookup ENUM -`", "mawk", *samples, 1)


ROWS: dict[str, Callable[[], None]] = {
    "calls-debian": partial(single_calls, "Debian", BIN, 1.3),
    "calls-image": partial(single_calls, "the image's build", ROOT / "build/image/bin", 1.1),
    "floor": floor,
    "batches": batches,
    "table": local_table,
    "cold": cold_cli,
    "stream": stream,
}

if __name__ == "__main__":
    print(f"| Work | Ours | Peer | Theirs | Times as fast: median (range) of {ROUNDS} | Target |")
    print("|---|---|---|---|---|---|")
    for name, measure in ROWS.items():
        if "".join(sys.argv[1:]) in name:
            measure()
