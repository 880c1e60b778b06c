"""Times Pymunk 6 in the authors' set-up. Prints the seconds that a throw takes on each terrain."""

import json
import math
import random
import sys
import time

import pymunk

THROWS = 200


def compute_hard_height(x):
    return 0.6 * math.sin(0.9 * x) + 0.15 * math.sin(2.25 * x) + 0.05 * math.sin(4.5 * x)


GROUNDS = {
    "flat": [(-100, 0), (500, 0)],
    "sine": [(i * 0.2, math.sin(i * 0.2)) for i in range(-750, 1751)],
    "difficulty-10": [(i * 0.1, compute_hard_height(i * 0.1)) for i in range(-1000, 2501)],
}


def measure_seconds_per_throw(points):
    """The ground is built once and is not timed, which favours Pymunk."""
    space = pymunk.Space()
    space.gravity = (0, -9.81)
    for a, b in [*zip(points, points[1:]), ((-10_000, -50), (10_000, -50))]:
        segment = pymunk.Segment(space.static_body, a, b, 0.2)
        segment.elasticity = 0.9
        space.add(segment)

    bounces = []

    def record_bounce(arbiter, _space, _data):
        x = arbiter.contact_point_set.points[0].point_a.x
        if not bounces or abs(x - bounces[-1]) > 0.1:
            bounces.append(x)
        return True

    space.add_default_collision_handler().begin = record_bounce
    generator = random.Random(0)
    start = time.perf_counter()
    for _ in range(THROWS):
        ball = pymunk.Body(1, pymunk.moment_for_circle(1, 0, 0.2))
        ball.position = (0, generator.uniform(1, 50))
        ball.velocity = (generator.uniform(1, 50), 0)
        shape = pymunk.Circle(ball, 0.2)
        shape.elasticity = 0.9
        space.add(ball, shape)
        bounces.clear()
        for _ in range(100_000):
            space.step(0.001)
            if len(bounces) >= 3:
                break
        space.remove(ball, shape)
    return (time.perf_counter() - start) / THROWS


if not pymunk.version.startswith("6."):
    sys.exit('The benchmark needs Pymunk 6: pip install "pymunk<7"')
print(json.dumps({name: measure_seconds_per_throw(points) for name, points in GROUNDS.items()}))
