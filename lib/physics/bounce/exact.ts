import { formatMetres } from "../../core/format.js";
import { type ContactFinder, PolylineContactFinder } from "./contact.js";
import { type BounceEngine, type EndReason, type Scene, type Throw, traceArc } from "./engine.js";
import { Flight } from "./flight.js";
import { PartitionContactFinder } from "./partition-contact.js";
import { SineContactFinder } from "./sine-contact.js";

function createContactFinder({ curve, ground }: Scene): ContactFinder {
  if (!curve) return new PolylineContactFinder(ground);
  return "extent" in curve ? new SineContactFinder(curve) : new PartitionContactFinder(curve);
}

/** Section 2.2 of the paper: a point on a parabola, whose whole velocity is scaled at a bounce. */
export class ExactEngine implements BounceEngine {
  endReason: EndReason | undefined;
  flightTime = Number.NaN;
  private readonly ball = new Flight();
  private readonly finder: ContactFinder;

  /** @param startX The x (m) of each throw's start. Only a sine or a blend supports a value other than 0. */
  constructor(
    private readonly scene: Scene,
    private readonly startX = 0,
  ) {
    this.finder = createContactFinder(scene);
  }

  /** Changes a sine terrain in place. Returns false, with no change, if either terrain is not a sine. */
  setSine(amplitude: number, frequency: number): boolean {
    const { curve } = this.scene;
    if (!(this.finder instanceof SineContactFinder && curve && "extent" in curve)) return false;
    if (amplitude * frequency === 0) return false;
    this.finder.setCurve({ kind: "sine", amplitude, frequency, extent: curve.extent });
    return true;
  }

  describeInvalidStart(height: number): string | undefined {
    const { originHeight } = this.finder;
    if (height > originHeight) return undefined;
    return `height must be greater than ${formatMetres(originHeight, "precise")}, the ground height at x = 0, not ${formatMetres(height, "precise")}.`;
  }

  simulateThrow(height: number, velocity: number, record?: Throw): number {
    const { ball, finder } = this;
    const { gravity, restitution, bounces } = this.scene;
    this.endReason = undefined;
    ball.gravity = gravity;
    ball.x = this.startX;
    ball.y = height;
    ball.vx = velocity;
    ball.vy = 0;
    let t = 0;
    for (let bounceCount = 1; ; bounceCount++) {
      const hasContact = finder.findContact(ball, bounceCount === 1);
      const { time, vx } = ball;
      if (record?.path) traceArc(record.path, ball, t, time);
      t += time;
      ball.x += vx * time;
      if (!hasContact) {
        this.endReason = "left-terrain";
        return ball.x;
      }
      ball.y += time * (ball.vy - 0.5 * gravity * time);
      record?.bounces.push({ x: ball.x, y: ball.y, t });
      this.flightTime = t;
      if (bounceCount === bounces) return ball.x;

      // v′ = e·(v − 2(v·n)n), with n along (−dy, dx).
      const { tangentX: dx, tangentY: dy } = finder;
      const vy = ball.vy - gravity * time;
      const impulse = (2 * (vy * dx - vx * dy)) / (dx * dx + dy * dy);
      ball.vx = restitution * (vx + impulse * dy);
      ball.vy = restitution * (vy - impulse * dx);
    }
  }
}
