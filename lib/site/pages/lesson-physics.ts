import { formatPercent } from "../../core/format.js";
import { resolvePhysics } from "../../physics/bounce/setup.js";
import { throwBall } from "../../physics/bounce/throw.js";
import { createDifficultyTerrain, type Terrain } from "../../physics/terrain/terrain.js";
import { checkAim, type SweepOptions, successShare, sweepSync } from "../../sweep/throw-sweep.js";
import { typesetMetres } from "../format.js";
import { formatFragment } from "../urls.js";
import { SECTIONS } from "./layout.js";

/** A timed part of the lesson. Questions and answers are Markdown. */
export interface LessonPart {
  title: string;
  minutes: number;
  questions: { question: string; answer: string }[];
}

/** A Markdown link to `section`, with `state` as its URL state. */
export const formatLink = (
  text: string,
  section: keyof typeof SECTIONS,
  state: Record<string, string | number> = {},
): string => `[${text}](${SECTIONS[section].path}#${formatFragment(state)})`;

const { gravity, restitution } = resolvePhysics({});
const { target, tolerance } = checkAim({});
/** The lesson's initial height (m) and velocity (m/s). */
const h = 10;
const v = 10;

const computeLanding = (terrain: Terrain, velocity = v): number =>
  throwBall({ terrain, height: h, velocity }).landing;
const formatSuccessRate = (options: SweepOptions): string =>
  formatPercent(successShare(sweepSync(options)));

function buildForwardPart(): LessonPart {
  const { bounces, landing } = throwBall({ terrain: "flat", height: h, velocity: v });
  const [first, second] = bounces;
  const flat = { terrain: "flat", h, v };
  return {
    title: "Forwards, on flat ground",
    minutes: 20,
    questions: [
      {
        question: `Take $h = ${h}$ m, $v = ${v}$ m/s and $g = ${gravity}$ m/s². How long does the ball fall, and where does it first land?`,
        answer: `$t = \\sqrt{2h/g}$ = ${first.t.toFixed(2)} s, so it lands at $vt$ = ${typesetMetres(first.x)}.`,
      },
      {
        question: `A bounce multiplies both parts of the velocity by $e = ${restitution}$. Show that the third bounce is at $x = v\\sqrt{2h/g}\\,(1 + 2e^2 + 2e^4)$. Work it out, and check it in ${formatLink("the Explorer", "Explorer", flat)}.`,
        answer: `The first hop lasts $2et$ at a speed of $ev$, so covers $2e^2vt$, and the next covers $2e^4vt$. The bounces are at ${typesetMetres(first.x)}, ${typesetMetres(second.x)} and ${typesetMetres(landing)}.`,
      },
      {
        question: `Now go backwards. From ${h} m, which velocity lands the third bounce at ${target} m? Why do the successes on the map form a curve, and not a point?`,
        answer: `$x$ is proportional to $v$, so $v$ = ${v} × ${target} / ${landing.toFixed(2)} = ${((v * target) / landing).toFixed(2)} m/s. One equation has two unknowns: every throw with the same $v\\sqrt{h}$ lands in the same place.`,
      },
    ],
  };
}

function buildRoughTerrainPart(): LessonPart {
  const hard = createDifficultyTerrain(10);
  const speeds = [v, v + 0.1, v + 0.2];
  const formatLandings = (terrain: Terrain): string =>
    speeds.map((speed) => typesetMetres(computeLanding(terrain, speed))).join(", ");
  const view = { h0: 10, h1: 11, v0: 10, v1: 11 };
  const heights = [view.h0, view.h1] as const;
  const velocities = [view.v0, view.v1] as const;
  return {
    title: "Rough ground",
    minutes: 20,
    questions: [
      {
        question: `Keep $h = ${h}$ m, and type in $v$ = ${speeds.join(", ")} m/s. Note the three landings on ${formatLink("flat ground", "Explorer", { terrain: "flat" })} and on ${formatLink("difficulty 10", "Explorer", { difficulty: 10 })}. On which could you predict a fourth?`,
        answer: `Flat: ${formatLandings("flat")}. Difficulty 10: ${formatLandings(hard)}. Only flat ground follows a simple rule. On rough ground, a small shift in one bounce changes the slope that the ball meets, and each later bounce can magnify it.`,
      },
      {
        question: `${formatLink("Compare the two maps", "Explorer", { terrain: "flat", compare: 1, difficulty2: 10, engine2: "exact" })}. What share of throws land within ${tolerance} m of the target on each? Does that share tell you which is harder?`,
        answer: `Flat: ${formatSuccessRate({ terrain: "flat" })}. Difficulty 10: ${formatSuccessRate({ terrain: hard })}. The share says only how a blind guess fares. What makes ground hard is that a miss does not say which way to move.`,
      },
      {
        question: `${formatLink("Zoom in on difficulty 10", "Explorer", { difficulty: 10, ...view, h: 10.5, v: 10.5 })}, and note the share of successes there. Keep zooming on a striped patch. The simulator uses no random numbers, so why does the whole map look like noise?`,
        answer: `${formatSuccessRate({ terrain: hard, heights, velocities })} succeed in that window. The stripes are finer than the gap between neighbouring throws, so the whole map samples them almost at random. Close enough, each is smooth.`,
      },
    ],
  };
}

export const buildPhysicsParts = (): LessonPart[] => [buildForwardPart(), buildRoughTerrainPart()];
