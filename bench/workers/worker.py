"""Times jobs in NumPy. It follows worker.rb step for step."""

import json
import os
import sys
from time import perf_counter as now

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
    scope = {"np": np}
    exec(LOOP.format(names=", ".join(inputs), steps="\n        ".join([*steps, f"result = {last}"])), scope)
    return lambda calls: scope["repeat"](calls, **inputs)


def seconds_per_call(repeat, orders):
    deadline = now() + orders["patience"]
    _warm_up = time_round(repeat, orders["round"])
    rounds = [time_round(repeat, orders["round"])]
    while len(rounds) < orders["rounds"] and now() < deadline:
        rounds.append(time_round(repeat, orders["round"]))
    return sorted(rounds)[len(rounds) // 2]


def time_round(repeat, seconds):
    started = now()
    calls = 0
    while now() - started < seconds:
        batch = calls // 4 + 1
        repeat(batch)
        calls += batch
    return (now() - started) / calls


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
    reply(version=f"{np.__version__}, on Python {sys.version.split()[0]}")
    for job in orders["jobs"]:
        try:
            os.chdir(orders["folder"])
            repeat = compile_job(job)
            digests = digest(repeat(1), orders["probes"])
            reply(seconds=seconds_per_call(repeat, orders), digests=digests)
        except Exception as error:
            reply(error=repr(error))


main(json.load(sys.stdin))
