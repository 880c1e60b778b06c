"""Prints Inspect's calls per second on a stored conversation: calls.py URL RUN TRIALS CONCURRENCY."""
import json
import sys
import tempfile
import time
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.solver import solver
from inspect_ai.tool import tool

url, run, trials, concurrency = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])
initial_messages, *follow_ups = [json.loads(line)["sent"] for line in (run / "trials.jsonl").read_text().splitlines()]


@tool
def simulate():
    async def execute(height: float, horizontal_velocity: float):
        """Returns a stored simulation.

        Args:
            height: The height in m.
            horizontal_velocity: The velocity in m/s.
        """
        return follow_ups[0][0]["content"]

    return execute


@solver
def replay_conversation():
    async def solve(state, generate):
        if follow_ups[0][0]["role"] == "tool":
            # Inspect's own loop runs until the server makes no tool call.
            state.tools = [simulate()]
            state = await generate(state)
            assert len(state.messages) == 3 + 2 * len(follow_ups)
            return state
        state = await generate(state)
        for (message,) in follow_ups:
            state.messages.append(ChatMessageUser(content=message["content"]))
            state = await generate(state)
        return state

    return solve


def measure_seconds(sample_count):
    system, question = (message["content"] for message in initial_messages)
    samples = [Sample(input=[ChatMessageSystem(content=system), ChatMessageUser(content=question)]) for _ in range(sample_count)]
    with tempfile.TemporaryDirectory() as log_directory:
        start = time.perf_counter()
        (log,) = eval(
            Task(dataset=samples, solver=replay_conversation()),
            model="openai-api/bench/instant",
            model_base_url=url,
            model_args={"api_key": "none"},
            max_connections=concurrency,
            log_dir=log_directory,
            display="none",
        )
        assert log.status == "success" and log.results.completed_samples == sample_count, log.error
        return time.perf_counter() - start


measure_seconds(1)
print((trials - 1) * (1 + len(follow_ups)) / (measure_seconds(trials) - measure_seconds(1)))
