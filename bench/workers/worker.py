"""Times jobs in NumPy. It follows worker.rb step for step."""

import json
import os
import sys
from time import perf_counter as now, process_time, sleep

import numpy as np

FLOAT_TYPES = {"HFloat": "float16", "SFloat": "float32", "DFloat": "float64", "DComplex": "complex128"}

LOOP = """
def repeat(calls, {names}):
    for _ in range(calls):
        {steps}
    return result
"""


def reply(**answer):
    print(json.dumps(answer), flush=True)


def read_input(name, type, shape):
    return np.fromfile(name, FLOAT_TYPES.get(type, type.lower())).reshape(shape)


def compile_job(job):
    """A function that runs the job a number of times, and gives the value of its last line."""
    inputs = {given["name"]: read_input(**given) for given in job["inputs"]}
    *steps, last = job["code"].strip().splitlines()
    scope = {"np": np, **inputs}
    exec(job["setup"], scope)
    exec(LOOP.format(names=", ".join(inputs), steps="\n        ".join([*steps, f"result = {last}"])), scope)
    return lambda calls: scope["repeat"](calls, **inputs)


def median_round(repeat, orders):
    deadline = now() + orders["patience"]
    _warm_up = time_round(repeat, orders)
    rounds = [time_round(repeat, orders)]
    while len(rounds) < orders["rounds"] and now() < deadline:
        rounds.append(time_round(repeat, orders))
    return sorted(rounds, key=lambda one: one["seconds"])[len(rounds) // 2]


def time_round(repeat, orders):
    cpu_before = process_time()
    calls, seconds = (call_with_pauses if orders["pause"] else call_in_batches)(repeat, orders)
    return {"seconds": seconds / calls, "cpu_seconds": (process_time() - cpu_before) / calls}


def call_in_batches(repeat, orders):
    started = now()
    calls = 0
    while now() - started < orders["round"]:
        batch = calls // 4 + 1
        repeat(batch)
        calls += batch
    return calls, now() - started


def call_with_pauses(repeat, orders):
    deadline = now() + orders["round"]
    times = []
    while now() < deadline:
        sleep(orders["pause"])
        started = now()
        repeat(1)
        times.append(now() - started)
    return len(times), sum(times)


def digest(result, count):
    if isinstance(result, (tuple, list)):
        return [entry for part in result for entry in digest(part, count)]
    array = np.asarray(result)
    if array.dtype.kind == "c":
        return digest([array.real, array.imag], count)
    values = array.astype(np.float64).ravel()
    return [{
        "shape": array.shape,
        "probes": values[np.arange(count) * (values.size - 1) // (count - 1)].tolist(),
        "magnitude": np.abs(values).sum(),
        "float_bytes": array.itemsize if array.dtype.kind == "f" else 0,
    }]


def main(orders):
    _application = [f"record {number}" for number in range(orders["live_objects"])]
    reply(version=f"{np.__version__}, on Python {sys.version.split()[0]}")
    for job in orders["jobs"]:
        try:
            os.chdir(orders["folder"])
            repeat = compile_job(job)
            digests = digest(repeat(1), orders["probes"])
            reply(**median_round(repeat, orders), digests=digests)
        except Exception as error:
            reply(error=repr(error))


main(json.load(sys.stdin))
