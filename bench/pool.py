"""PoolTool's speed on the shots in a JSON file: prints its version and shots a second."""

import json
import sys
import time
from importlib.metadata import version

import pooltool as pt

table = pt.Table.default()


def create_system(balls, shot):
    # The paper's simulator halves the tip's offsets.
    cue = pt.Cue(cue_ball_id="cue")
    cue.set_state(V0=shot["V"], theta=shot["theta"], phi=shot["phi"], a=shot["a"] / 2, b=shot["b"] / 2)
    placed = {name: pt.Ball.create(name, xy=position) for name, position in balls.items()}
    return pt.System(table=table, cue=cue, balls=placed)


with open(sys.argv[1], encoding="utf-8") as file:
    inputs = json.load(file)

# The warm-up compiles PoolTool's numba code. Building the systems is not timed either.
for each in inputs[: max(3, len(inputs) // 10)]:
    pt.simulate(create_system(**each), inplace=True)
systems = [create_system(**each) for each in inputs]
start = time.perf_counter()
for each in systems:
    pt.simulate(each, inplace=True)
print(json.dumps({"version": version("pooltool-billiards"), "rate": len(systems) / (time.perf_counter() - start)}))
