import { computeFreeFlightTime, countSteps, describeOverlappingStart } from "./clearance.js";
import {
  type BounceEngine,
  DT,
  type EndReason,
  MAX_STEPS,
  type Scene,
  type Throw,
  traceArc,
  traceStep,
} from "./engine.js";
import { computeFallTime, Flight } from "./flight.js";
import { findSegmentIndex } from "./ground.js";

// The authors' set-up, in metres.
const RADIUS = 0.2;
/** A segment is as thick as the ball, so they touch at this distance between centre and line. */
export const CONTACT_DISTANCE = 2 * RADIUS;
const FLOOR_Y = -50;
const FLOOR_EXTENT = 10_000;
/** A contact within this distance in x of the last bounce is not counted as a bounce. */
const MIN_BOUNCE_SPACING = 0.1;
// Pymunk's defaults for the allowed penetration (m) and the solver's iteration count.
const COLLISION_SLOP = 0.1;
const SOLVER_ITERATIONS = 10;

/** The segment index that denotes the floor. */
const FLOOR_INDEX = -1;

/** The floor's y (m). It is lowered to 1 m below a terrain that is deeper than the authors'. */
export function computeFloorY(terrainYs: Float64Array): number {
  let floorY = FLOOR_Y;
  for (let i = 0; i < terrainYs.length; i++) floorY = Math.min(floorY, terrainYs[i] - 1);
  return floorY;
}

/** The segments that touch the ball in one step, from left to right. */
class Contacts {
  count = 0;
  readonly segment: Int32Array;
  readonly nx: Float64Array;
  readonly ny: Float64Array;
  /** The solver's target normal speed, and its accumulated impulse. */
  readonly targetSpeed: Float64Array;
  readonly impulse: Float64Array;

  constructor(capacity: number) {
    this.segment = new Int32Array(capacity);
    this.nx = new Float64Array(capacity);
    this.ny = new Float64Array(capacity);
    this.targetSpeed = new Float64Array(capacity);
    this.impulse = new Float64Array(capacity);
  }

  /**
   * Adds a contact. (dx, dy) is the vector from the segment's nearest point to the ball's centre.
   */
  add(segment: number, dx: number, dy: number, squaredDistance: number): void {
    const distance = Math.sqrt(squaredDistance);
    const index = this.count++;
    this.segment[index] = segment;
    this.nx[index] = distance > 0 ? dx / distance : 0;
    this.ny[index] = distance > 0 ? dy / distance : 1;
  }
}

/** Reproduces the authors' released simulator: Pymunk 6 at 1000 Hz, artefacts included. */
export class PymunkEngine implements BounceEngine {
  endReason: EndReason | undefined;
  flightTime = Number.NaN;
  private readonly ball = new Flight();
  private readonly flight = new Flight();
  private contacts: Contacts;
  private previousContacts: Contacts;
  /** The reciprocal of each segment's squared length. */
  private readonly inverseSquaredLengths: Float64Array;
  private readonly floorY: number;

  constructor(private readonly scene: Scene) {
    const { xs, ys } = scene.ground;
    this.contacts = new Contacts(xs.length);
    this.previousContacts = new Contacts(xs.length);
    this.inverseSquaredLengths = new Float64Array(xs.length - 1);
    for (let i = 0; i < xs.length - 1; i++) {
      const dx = xs[i + 1] - xs[i];
      const dy = ys[i + 1] - ys[i];
      this.inverseSquaredLengths[i] = 1 / (dx * dx + dy * dy);
    }
    this.floorY = computeFloorY(ys);
  }

  describeInvalidStart(height: number): string | undefined {
    return describeOverlappingStart(this.scene.ground, CONTACT_DISTANCE, height);
  }

  simulateThrow(height: number, velocity: number, record?: Throw): number {
    const { ball } = this;
    const { gravity, restitution, bounces } = this.scene;
    // Pymunk multiplies the elasticities of the two shapes.
    const elasticity = restitution * restitution;
    this.flight.gravity = gravity;
    ball.x = 0;
    ball.y = height;
    ball.vx = velocity;
    ball.vy = 0;
    this.endReason = undefined;
    this.contacts.count = 0;
    let bounceCount = 0;
    let lastX = Infinity;
    for (let step = 0; step < MAX_STEPS; ) {
      if (this.contacts.count === 0) step += this.skipFreeFlight(step, record);
      step++;
      ball.x += ball.vx * DT;
      ball.y += ball.vy * DT;
      if (record?.path) traceStep(record.path, ball, step);
      this.detectContacts(record);

      const { contacts, previousContacts } = this;
      for (let c = 0, previousIndex = 0; c < contacts.count; c++) {
        const segment = contacts.segment[c];
        contacts.targetSpeed[c] =
          -elasticity * (ball.vx * contacts.nx[c] + ball.vy * contacts.ny[c]);
        while (
          previousIndex < previousContacts.count &&
          previousContacts.segment[previousIndex] < segment
        )
          previousIndex++;
        const isPersistent =
          previousIndex < previousContacts.count &&
          previousContacts.segment[previousIndex] === segment;
        contacts.impulse[c] = isPersistent ? previousContacts.impulse[previousIndex] : 0;
        const x = ball.x - RADIUS * contacts.nx[c];
        if (isPersistent || Math.abs(x - lastX) <= MIN_BOUNCE_SPACING) continue;
        lastX = x;
        if (record) {
          const bounce = { x, y: ball.y - RADIUS * contacts.ny[c], t: step * DT };
          record.bounces.push(segment === FLOOR_INDEX ? { ...bounce, floor: true } : bounce);
        }
        this.flightTime = step * DT;
        if (++bounceCount === bounces) return x;
      }
      ball.vy -= gravity * DT;
      if (contacts.count > 0) this.solveImpulses();
    }
    this.endReason = Math.abs(ball.x) > FLOOR_EXTENT ? "left-terrain" : "out-of-time";
    return ball.x;
  }

  /**
   * Advances in closed form over the steps in which no contact is possible. Returns their count.
   */
  private skipFreeFlight(step: number, record?: Throw): number {
    const { ball, flight } = this;
    const { gravity, clearance } = this.scene;
    // The positions lie on a parabola whose initial vy is greater by gravity·DT/2.
    flight.x = ball.x;
    flight.y = ball.y;
    flight.vx = ball.vx;
    flight.vy = ball.vy + 0.5 * gravity * DT;
    let freeTime = computeFreeFlightTime(clearance, flight);
    if (freeTime === 0) return 0;
    if (freeTime === Infinity && Math.abs(ball.x) < FLOOR_EXTENT + CONTACT_DISTANCE) {
      const floorGap = ball.y - this.floorY - CONTACT_DISTANCE;
      freeTime = floorGap > 0 ? computeFallTime(floorGap, flight.vy, gravity) : 0;
    }
    const stepCount = countSteps(freeTime, MAX_STEPS - 1 - step);
    const time = stepCount * DT;
    if (record?.path) traceArc(record.path, flight, step * DT, time);
    ball.x += ball.vx * time;
    ball.y += time * (flight.vy - 0.5 * gravity * time);
    ball.vy -= gravity * time;
    return stepCount;
  }

  /** Moves `contacts` to `previousContacts`, and fills `contacts` for the current position. */
  private detectContacts(record?: Throw): void {
    const { inverseSquaredLengths, previousContacts: contacts } = this;
    this.previousContacts = this.contacts;
    this.contacts = contacts;
    contacts.count = 0;
    const { x, y } = this.ball;
    const { ground } = this.scene;
    const { xs, ys } = ground;
    let minSquaredDistance = Infinity;
    if (y < this.floorY + CONTACT_DISTANCE) {
      const dx = x - Math.max(-FLOOR_EXTENT, Math.min(x, FLOOR_EXTENT));
      const dy = y - this.floorY;
      minSquaredDistance = dx * dx + dy * dy;
      if (minSquaredDistance < CONTACT_DISTANCE * CONTACT_DISTANCE)
        contacts.add(FLOOR_INDEX, dx, dy, minSquaredDistance);
    }
    for (
      let i = findSegmentIndex(ground, x - CONTACT_DISTANCE);
      i < inverseSquaredLengths.length && xs[i] < x + CONTACT_DISTANCE;
      i++
    ) {
      const ex = xs[i + 1] - xs[i];
      const ey = ys[i + 1] - ys[i];
      const px = x - xs[i];
      const py = y - ys[i];
      const projection = (px * ex + py * ey) * inverseSquaredLengths[i];
      const fraction = Math.max(0, Math.min(projection, 1));
      const dx = px - fraction * ex;
      const dy = py - fraction * ey;
      const squaredDistance = dx * dx + dy * dy;
      if (squaredDistance >= CONTACT_DISTANCE * CONTACT_DISTANCE) continue;
      contacts.add(i, dx, dy, squaredDistance);
      if (squaredDistance < minSquaredDistance) minSquaredDistance = squaredDistance;
    }
    if (
      record &&
      minSquaredDistance < (CONTACT_DISTANCE - COLLISION_SLOP) * (CONTACT_DISTANCE - COLLISION_SLOP)
    )
      record.overlap = true;
  }

  /** Sequential impulses, warm-started with the impulses of persistent contacts. */
  private solveImpulses(): void {
    const { count, nx, ny, targetSpeed, impulse } = this.contacts;
    let { vx, vy } = this.ball;
    for (let c = 0; c < count; c++) {
      vx += impulse[c] * nx[c];
      vy += impulse[c] * ny[c];
    }
    for (
      let iteration = 0, hasChanged = true;
      iteration < SOLVER_ITERATIONS && hasChanged;
      iteration++
    ) {
      hasChanged = false;
      for (let c = 0; c < count; c++) {
        const requiredImpulse = targetSpeed[c] - (vx * nx[c] + vy * ny[c]);
        const change = Math.max(requiredImpulse, -impulse[c]);
        if (change === 0) continue;
        impulse[c] += change;
        vx += change * nx[c];
        vy += change * ny[c];
        hasChanged = true;
      }
    }
    this.ball.vx = vx;
    this.ball.vy = vy;
  }
}
