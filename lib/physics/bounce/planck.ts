import { type Body, Chain, Circle, type Contact, Settings, type Vec2Value, World } from "planck";
import { searchSegment } from "../terrain/polyline.js";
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
import { Flight } from "./flight.js";

/** planck gives edges this radius (m), which is subtracted from the ball's radius. */
const EDGE_RADIUS = 0.01;
/** The chain extends this far beyond what the ball can reach in one step (m). */
const CHAIN_MARGIN = 0.1;

/** The ball in a planck world that contains only the reachable ground. */
class BallWorld {
  readonly world: World;
  readonly ball: Body;
  /** The point at which the ground applied an impulse in the last step, if it did. */
  contactPoint?: Vec2Value;
  /** The unit normal at `contactPoint`. */
  private normal?: Vec2Value;
  /** The lowest specific energy that the ball has had (J/kg). */
  private energyLimit = Infinity;
  private chain?: { body: Body; from: number; to: number };

  constructor(private readonly scene: Scene) {
    const { gravity, radius, friction, restitution } = scene;
    this.world = new World({ gravity: { x: 0, y: -gravity } });
    this.ball = this.world.createDynamicBody();
    this.ball.createFixture(new Circle(radius - EDGE_RADIUS), {
      density: 1,
      friction,
      restitution,
    });
    // The ball has moved by post-solve, so the contact point is recorded in pre-solve.
    const contactPoints = new WeakMap<Contact, { point: Vec2Value; normal: Vec2Value }>();
    this.world.on("pre-solve", (contact) => {
      const { x, y } = this.ball.getPosition();
      const normal = contact.getWorldManifold(null)?.normal;
      if (normal)
        contactPoints.set(contact, {
          point: { x: x - radius * normal.x, y: y - radius * normal.y },
          normal,
        });
    });
    this.world.on("post-solve", (contact, { normalImpulses }) => {
      if (!(normalImpulses[0] > 0) || this.contactPoint) return;
      this.contactPoint = contactPoints.get(contact)?.point;
      this.normal = contactPoints.get(contact)?.normal;
    });
  }

  step(): void {
    const { x } = this.ball.getPosition();
    const reach = this.scene.radius + Math.abs(this.ball.getLinearVelocity().x) * DT;
    if (!this.chain || x - reach < this.chain.from || x + reach > this.chain.to)
      this.createChain(x - reach - CHAIN_MARGIN, x + reach + CHAIN_MARGIN);
    this.contactPoint = undefined;
    this.energyLimit = Math.min(this.energyLimit, this.computeEnergy());
    this.world.step(DT);
    if (this.contactPoint) this.removeExcessEnergy();
  }

  /** The energy per unit mass (J/kg), in the form that planck's integrator conserves in free flight. */
  private computeEnergy(): number {
    const { ball } = this;
    const { gravity } = this.scene;
    const { x: vx, y: vy } = ball.getLinearVelocity();
    const midStepVy = vy - 0.5 * gravity * DT;
    const spin = ball.getAngularVelocity();
    const rotational = (ball.getInertia() / ball.getMass()) * spin * spin;
    return (vx * vx + midStepVy * midStepVy + rotational) / 2 + gravity * ball.getPosition().y;
  }

  /**
   * planck resolves an overlap by moving the ball out, about 6 mm, at an unchanged speed. Where that
   * adds more energy than the bounce dissipates, the excess is taken from the normal velocity.
   */
  private removeExcessEnergy(): void {
    const { ball, normal } = this;
    const excess = this.computeEnergy() - this.energyLimit;
    if (!normal || excess <= 0) return;
    const { x: vx, y: vy } = ball.getLinearVelocity();
    const normalSpeed = vx * normal.x + (vy - 0.5 * this.scene.gravity * DT) * normal.y;
    if (normalSpeed <= 0) return;
    const change = Math.sqrt(Math.max(0, normalSpeed * normalSpeed - 2 * excess)) - normalSpeed;
    ball.setLinearVelocity({ x: vx + change * normal.x, y: vy + change * normal.y });
  }

  private createChain(from: number, to: number): void {
    const { ground, friction, restitution } = this.scene;
    if (this.chain) this.world.destroyBody(this.chain.body);
    const vertices: Vec2Value[] = [];
    for (let i = searchSegment(ground.xs, from); i <= searchSegment(ground.xs, to) + 1; i++)
      vertices.push({ x: ground.xs[i], y: ground.ys[i] });
    const body = this.world.createBody();
    body.createFixture(new Chain(vertices), { friction, restitution });
    this.chain = { body, from, to };
  }
}

/** A general rigid-body engine at 1000 Hz, with friction, spin and a ball of any radius. */
export class PlanckEngine implements BounceEngine {
  endReason: EndReason | undefined;
  flightTime = Number.NaN;

  constructor(private readonly scene: Scene) {}

  describeInvalidStart(height: number): string | undefined {
    return describeOverlappingStart(this.scene.ground, this.scene.radius, height);
  }

  simulateThrow(height: number, velocity: number, record?: Throw): number {
    this.endReason = undefined;
    // planck would drop restitution below 1 m/s and cap the speed. Its settings are global.
    const { velocityThreshold, maxTranslation, maxRotation } = Settings;
    Object.assign(Settings, { velocityThreshold: 0, maxTranslation: 1e9, maxRotation: 1e9 });
    try {
      return this.simulate(height, velocity, record);
    } finally {
      Object.assign(Settings, { velocityThreshold, maxTranslation, maxRotation });
    }
  }

  private simulate(height: number, velocity: number, record?: Throw): number {
    const { ground, clearance, gravity, bounces } = this.scene;
    const { left } = ground;
    const right = ground.xs[ground.xs.length - 1];
    const ballWorld = new BallWorld(this.scene);
    const { ball } = ballWorld;
    ball.setPosition({ x: 0, y: height });
    ball.setLinearVelocity({ x: velocity, y: 0 });
    const flight = new Flight();
    flight.gravity = gravity;
    let bounceCount = 0;
    // planck puts a ball at rest to sleep, after which it cannot bounce before the time limit.
    for (let step = 0; step < MAX_STEPS && ball.isAwake(); ) {
      // planck applies gravity first, so its steps lie on a parabola with vy less by gravity·DT/2.
      const { x: vx, y: vy } = ball.getLinearVelocity();
      Object.assign(flight, ball.getPosition(), { vx, vy: vy - 0.5 * gravity * DT });
      const edge = vx > 0 ? right : left;
      const timeToEdge = vx === 0 ? Infinity : Math.max(0, (edge - flight.x) / vx);
      const stepCount = countSteps(
        Math.min(computeFreeFlightTime(clearance, flight), timeToEdge),
        MAX_STEPS - 1 - step,
      );
      if (stepCount > 0) {
        const time = stepCount * DT;
        if (record?.path) traceArc(record.path, flight, step * DT, time);
        const y = flight.y + time * (flight.vy - 0.5 * gravity * time);
        ball.setPosition({ x: flight.x + vx * time, y });
        ball.setLinearVelocity({ x: vx, y: vy - gravity * time });
        step += stepCount;
      }

      const wasTouching = ballWorld.contactPoint !== undefined && stepCount === 0;
      ballWorld.step();
      step++;
      const centre = ball.getPosition();
      if (record?.path) traceStep(record.path, centre, step);
      if (ballWorld.contactPoint && !wasTouching) {
        record?.bounces.push({ ...ballWorld.contactPoint, t: step * DT });
        this.flightTime = step * DT;
        if (++bounceCount === bounces) return ballWorld.contactPoint.x;
      }
      if (centre.x < left || centre.x > right) {
        this.endReason = "left-terrain";
        return centre.x < left ? left : right;
      }
    }
    this.endReason = "out-of-time";
    return ball.getPosition().x;
  }
}
