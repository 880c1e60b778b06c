import { type Random, sampleInteger, sampleUniform } from "../../lib/core/random.js";
import type { Balls } from "../../lib/physics/pool/input.js";
import { type Point, TABLE } from "../../lib/physics/pool/table.js";

const { width, length, ballRadius: R } = TABLE;
const getBallName = (i: number) => ["cue", "red", "blue"][i] ?? `b${i}`;

/** Uniformly placed balls, of which about `frozenFraction` touch a cushion or the previous ball. */
export function createRandomLayout(random: Random, count: number, frozenFraction = 0): Balls {
  const points: Point[] = [];
  while (points.length < count) {
    let point: Point = [sampleUniform(random, R, width - R), sampleUniform(random, R, length - R)];
    if (random() < frozenFraction) {
      const last = points.at(-1);
      const angle = sampleUniform(random, 0, 2 * Math.PI);
      const kind = sampleInteger(random, 6);
      if (kind < 4) point[kind % 2] = [R, R, width - R, length - R][kind];
      else if (last) point = [last[0] + 2 * R * Math.cos(angle), last[1] + 2 * R * Math.sin(angle)];
    }
    const [x, y] = point;
    const isOnTable = x >= R && x <= width - R && y >= R && y <= length - R;
    if (isOnTable && points.every(([px, py]) => Math.hypot(x - px, y - py) > 2 * R - 1e-12))
      points.push(point);
  }
  return Object.fromEntries(points.map((point, i) => [getBallName(i), point]));
}

/** Fifteen balls in a triangle, `gap` metres apart, and the cue ball on the head string. */
export function createRackLayout(gap = 0): Balls {
  const step = 2 * R + gap;
  const points: Point[] = [[width / 2, length / 4]];
  for (let row = 0; row < 5; row++)
    for (let i = 0; i <= row; i++)
      points.push([
        width / 2 + (i - row / 2) * step,
        0.75 * length + (row * step * Math.sqrt(3)) / 2,
      ]);
  return Object.fromEntries(points.map((point, i) => [getBallName(i), point]));
}

/** The red within 10 cm of the centre, as the paper says, or on the circle that its code uses. */
export function createPaperLayout(random: Random, isReleased: boolean): Balls {
  const angle = sampleUniform(random, 0, 2 * Math.PI);
  const { x, y, radius } = isReleased
    ? { x: 0.5, y: 0.5, radius: 0.2 }
    : { x: width / 2, y: length / 2, radius: 0.1 * Math.sqrt(random()) };
  const red: Point = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  return { cue: isReleased ? [0.5, 1] : [0.4953, 0.4953], red };
}
