import { norm } from "./angles.js";
import { CONSTANTS } from "./constants.js";
import { type Circle, type Cushion, POCKETS, TABLE } from "./table.js";

const { R } = CONSTANTS;

/** The kinds of event. Of simultaneous events, the kind with the lower value is resolved first. */
export const KINDS = { TRANSITION: 0, BALL_BALL: 1, CUSHION: 2, JAW: 3, POCKET: 4 } as const;

export type Disc = { x: number; y: number; contactRadius: number };

/** A cushion, jaw or pocket. All kinds share one object shape, which keeps V8 monomorphic. */
export interface Obstacle {
  id: string;
  kind: number;
  isRail: boolean;
  /** A cushion's first end, or a circle's centre. */
  x: number;
  y: number;
  /** The distance from the line or centre to a ball's centre at contact (m). */
  contactRadius: number;
  /** A cushion's normal. */
  nx: number;
  ny: number;
  /** The dot product of this with an offset from (x, y) runs from 0 to 1 along a cushion. */
  alongX: number;
  alongY: number;
}

function createCushionObstacle(
  { id, from: [x, y], to, normal: [nx, ny] }: Cushion,
  isRail: boolean,
): Obstacle {
  const dx = to[0] - x;
  const dy = to[1] - y;
  const alongX = dx / (dx * dx + dy * dy);
  const alongY = dy / (dx * dx + dy * dy);
  return { id, kind: KINDS.CUSHION, isRail, x, y, contactRadius: R, nx, ny, alongX, alongY };
}

function createCircleObstacle({ id, centre: [x, y], radius }: Circle, kind: number): Obstacle {
  const contactRadius = kind === KINDS.JAW ? radius + R : radius;
  return { id, kind, isRail: false, x, y, contactRadius, nx: 0, ny: 0, alongX: 0, alongY: 0 };
}

/** In the order left, right, ends; and within each pair the one nearer y = 0 first. */
export const RAILS = TABLE.rails.map((rail) => createCushionObstacle(rail, true));

/** Each pocket's facings and circles, with a disc that bounds every contact position. */
export const MOUTHS = POCKETS.map((pocket) => {
  const facings = pocket.facings.map((facing) => createCushionObstacle(facing, false));
  const jaws = pocket.jaws.map((jaw) => createCircleObstacle(jaw, KINDS.JAW));
  const circles = [...jaws, createCircleObstacle(pocket, KINDS.POCKET)];
  const x = (jaws[0].x + jaws[1].x) / 2;
  const y = (jaws[0].y + jaws[1].y) / 2;
  const contactRadius = Math.max(
    ...[...facings, ...circles].map((part) => norm(part.x - x, part.y - y) + part.contactRadius),
  );
  return { x, y, contactRadius, facings, circles };
});

export const OBSTACLES = [
  ...RAILS,
  ...MOUTHS.flatMap((mouth) => [...mouth.facings, ...mouth.circles]),
];
