import { CONSTANTS } from "./constants.js";

/** [x, y] in metres from the corner at pocket `lb`: x across the table, y along it. */
export type Point = [number, number];
export type PocketId = "lb" | "lc" | "lt" | "rb" | "rc" | "rt";

/** A straight cushion: a rail along the table's edge, or a facing in a pocket's mouth. */
export interface Cushion {
  id: string;
  from: Point;
  to: Point;
  /** The unit vector towards the side that a ball can be on. */
  normal: Point;
}

/** A jaw, which rounds the join of a rail and a facing, or a pocket. */
export interface Circle {
  id: string;
  centre: Point;
  radius: number;
}

/** A ball is potted when its centre reaches the circle. */
export interface Pocket extends Circle {
  id: PocketId;
  /** The display name, such as "back left". */
  name: string;
  /** The rounded position that prompts quote. The physics never uses it. */
  nominal: Point;
  facings: Cushion[];
  jaws: Circle[];
}

const WIDTH = 0.9906;
const LENGTH = 1.9812;
const CUSHION_DEPTH = 0.0508;

/** One side of a mouth: its facing from back to front, and the jaw at the front. */
type MouthSide = { back: Point; front: Point; jaw: Point; radius: number };
type Transform = (point: Point) => Point;

// Measured from PoolTool 0.2.1's default table. The rest follows by symmetry.
const CORNER_CENTRE = -0.030264170234784234;
const CORNER: MouthSide = {
  back: [-CUSHION_DEPTH, 0.022249704426935843],
  front: [-0.0048310793217675495, 0.07761953701082994],
  jaw: [-0.02095, 0.09100172278778171],
  radius: 0.02095,
};
const SIDE: MouthSide = {
  back: [-CUSHION_DEPTH, 0.9284141466272995],
  front: [-0.006961860911672622, 0.9229720817461166],
  jaw: [-0.00795, 0.91508373076875],
  radius: 0.00795,
};

const identity: Transform = (point) => point;
const swapAxes: Transform = ([x, y]) => [y, x];
const mirrorX: Transform = ([x, y]) => [WIDTH - x, y];
const mirrorY: Transform = ([x, y]) => [x, LENGTH - y];
const mirrorXY: Transform = (point) => mirrorX(mirrorY(point));

function createCushion(id: number, from: Point, to: Point, interiorPoint: Point): Cushion {
  const dx = to[0] - from[0];
  const dy = to[1] - from[1];
  const side = Math.sign(dx * (interiorPoint[1] - from[1]) - dy * (interiorPoint[0] - from[0]));
  const scale = side / Math.sqrt(dx * dx + dy * dy);
  return { id: String(id), from, to, normal: [0 - dy * scale, 0 + dx * scale] };
}

function createPocket(
  id: PocketId,
  name: string,
  transform: Transform,
  facingIds: [number, number],
): Pocket {
  const isSide = id.endsWith("c");
  const { back, front, jaw, radius } = isSide ? SIDE : CORNER;
  const sides: Transform[] = [
    transform,
    (point) => transform((isSide ? mirrorY : swapAxes)(point)),
  ];
  const centre = transform(isSide ? [-0.06887, LENGTH / 2] : [CORNER_CENTRE, CORNER_CENTRE]);
  return {
    id,
    name,
    nominal: [Math.abs(Math.round(centre[0])), Math.abs(Math.round(centre[1]))],
    centre,
    radius: isSide ? 0.0645 : 0.062,
    facings: sides.map((side, i) => createCushion(facingIds[i], side(back), side(front), centre)),
    jaws: sides.map((side, i) => ({ id: `${facingIds[i]}t`, centre: side(jaw), radius })),
  };
}

export const POCKETS: readonly Pocket[] = [
  createPocket("lb", "back left", identity, [2, 1]),
  createPocket("lc", "centre left", identity, [4, 5]),
  createPocket("lt", "front left", mirrorY, [7, 8]),
  createPocket("rb", "back right", mirrorX, [16, 17]),
  createPocket("rc", "centre right", mirrorX, [14, 13]),
  createPocket("rt", "front right", mirrorXY, [11, 10]),
];

export const POCKET_IDS: readonly PocketId[] = POCKETS.map(({ id }) => id);

export const getPocket = (id: PocketId): Pocket => POCKETS[POCKET_IDS.indexOf(id)];

const TABLE_CENTRE: Point = [WIDTH / 2, LENGTH / 2];
const createLongRail = (id: number, transform: Transform): Cushion =>
  createCushion(id, transform([0, CORNER.jaw[1]]), transform([0, SIDE.jaw[1]]), TABLE_CENTRE);
const createEndRail = (id: number, transform: Transform): Cushion =>
  createCushion(
    id,
    transform([CORNER.jaw[1], 0]),
    transform(mirrorX([CORNER.jaw[1], 0])),
    TABLE_CENTRE,
  );

/** The playing surface between the cushions' noses, and its rails, in metres. */
export const TABLE = {
  width: WIDTH,
  length: LENGTH,
  cushionDepth: CUSHION_DEPTH,
  ballRadius: CONSTANTS.R as number,
  rails: [
    createLongRail(3, identity),
    createLongRail(6, mirrorY),
    createLongRail(15, mirrorX),
    createLongRail(12, mirrorXY),
    createEndRail(18, identity),
    createEndRail(9, mirrorY),
  ] as readonly Cushion[],
} as const;
