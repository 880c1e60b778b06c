import type { VNode } from "preact";
import { computeRange } from "../../../../figures/shared/terrain-profile.js";
import type { Throw } from "../../../../physics/bounce/engine.js";
import type { Attempt } from "../../../../trial/method.js";
import { Plot } from "../../shared/plot.js";

interface FeedbackPlotProps {
  target: number;
  /** Maximum number of attempts in the trial. */
  answers: number;
  /** The attempts whose feedback the player has received. */
  attempts: readonly Attempt[];
  /** Converts an outcome's `detail`. Default: it is a `Throw`. */
  toFlight?(detail: unknown): ReportedFlight;
}

/** The positions (m) that the feedback reports. */
export interface ReportedFlight {
  bounces: { x: number }[];
  landing: number;
}

/** Plots the bounce positions from the feedback. The terrain is omitted, as a model cannot see it. */
export function FeedbackPlot(props: FeedbackPlotProps): VNode {
  const { target, answers, attempts, toFlight = (detail) => detail as Throw } = props;
  const flights = attempts.map(({ outcome, decoy }) => {
    const shown = decoy?.outcome ?? outcome;
    return shown && toFlight(shown.detail);
  });
  const bouncePositions = flights.flatMap((flight) => flight?.bounces.map(({ x }) => x) ?? []);
  const ticks = Array.from({ length: answers }, (_, index) => index + 1);
  return (
    <figure>
      <Plot
        x={{ title: "Distance (m)", range: computeRange([0, 1.4 * target, ...bouncePositions]) }}
        y={{ title: "Answer", range: [answers + 0.6, 0.2], ticks }}
        aspect={0.6}
        alt="Where the bounces of each of your answers fell."
      >
        {(x, y) => (
          <>
            <path class="target" d={`M${x(target)},0V9999`} />
            <text x={x(target) + 5} y={12}>
              target
            </text>
            {flights.map((flight, index) => (
              <g key={index} transform={`translate(0,${y(index + 1)})`}>
                <path class="path faded" d={`M${x(0)},0H${x(flight?.landing ?? 0)}`} />
                {flight?.bounces.map((bounce, bounceIndex) => (
                  <circle key={bounceIndex} class="bounce" cx={x(bounce.x)} r={3.5} />
                ))}
                {flight && <circle class="ball" cx={x(flight.landing)} r={6} />}
              </g>
            ))}
          </>
        )}
      </Plot>
      <figcaption>
        <p>
          Your bounces, as the simulator reports them. Like the model, you see no ground until the
          end.
        </p>
      </figcaption>
    </figure>
  );
}
