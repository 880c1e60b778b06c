import type { VNode } from "preact";
import { AIM_TASKS } from "../../../../tasks/aim/family.js";
import {
  AIM_LIMITS,
  AIM_TOLERANCE,
  type AimDetail,
  type AimProblem,
  toLaunch,
} from "../../../../tasks/aim/task.js";
import { OffsetSimulator } from "../../../../tasks/hidden/physics.js";
import { usePlayback } from "../../shared/hooks.js";
import { describeFlight, SideView } from "../../shared/side-view.js";
import { GENERIC_VIEW } from "../generic.js";
import type { AttemptsPlotProps, PlayPlotProps, TaskView } from "../task-view.js";
import { FeedbackPlot, type ReportedFlight } from "../throw/feedback-plot.js";
import { HiddenValues } from "./hidden-values.js";

function AimAttempts({ problem, attempts, step }: AttemptsPlotProps): VNode {
  const { difficulty, target, hidden } = problem as AimProblem;
  const simulator = new OffsetSimulator(difficulty, hidden);
  const flights = attempts.map(({ answer, outcome }) =>
    answer && outcome ? simulator.traceThrow(toLaunch(answer)) : undefined,
  );
  const flight = flights[step];
  const time = usePlayback(flight?.path?.t.at(-1) ?? 0, String(step));
  const aim = { target, tolerance: AIM_TOLERANCE };
  return (
    <figure>
      {/* SideView caches a terrain by its JSON, which a function lacks, so the key resets it. */}
      <SideView
        key={hidden.offset}
        setup={{ terrain: (x) => simulator.getGroundHeight(x) }}
        aim={aim}
        flight={flight}
        time={time}
        earlier={flights.slice(0, step).filter((earlier) => earlier !== undefined)}
        aspect={0.45}
      />
      <figcaption>
        <p>
          Answer {step + 1}
          {flight ? `: ${describeFlight(flight, aim)}` : " gave nothing to throw."}
        </p>
        <HiddenValues {...hidden} />
      </figcaption>
    </figure>
  );
}

function toFlight(detail: unknown): ReportedFlight {
  const { positions } = detail as AimDetail;
  return { bounces: positions.map((x) => ({ x })), landing: positions[2] };
}

const AimPlayPlot = ({ trial: { problem, policy }, attempts }: PlayPlotProps): VNode => (
  <FeedbackPlot
    target={(problem as AimProblem).target}
    answers={policy.answers}
    attempts={policy.feedback === "none" ? [] : attempts}
    toFlight={toFlight}
  />
);

export const AIM_VIEW: TaskView = {
  ...GENERIC_VIEW,
  playableTasks: AIM_TASKS,
  AttemptsPlot: AimAttempts,
  PlayPlot: AimPlayPlot,
  getFormFields: () => [
    { name: "height", label: "Height (m)", ...AIM_LIMITS.height },
    { name: "horizontal_velocity", label: "Velocity (m/s)", ...AIM_LIMITS.horizontal_velocity },
  ],
  submitLabel: "Throw",
  solvers: { stochastic: [], deterministic: ["constant", "secant", "least-squares"] },
};
