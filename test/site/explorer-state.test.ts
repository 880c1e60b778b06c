import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { locateAttempts } from "../../lib/site/client/explorer/attempts.js";
import { formatCommand } from "../../lib/site/client/explorer/command.js";
import { parseConfig } from "../../lib/site/client/explorer/config.js";
import { createDifferenceRequest } from "../../lib/site/client/explorer/difference.js";
import { DEFAULTS, selectAxis, toggleComparison } from "../../lib/site/client/explorer/state.js";
import { selectPuzzle } from "../../lib/site/client/explorer/systems/pool-reader.js";
import { SYSTEM_READERS } from "../../lib/site/client/explorer/systems/readers.js";
import {
  insertVertex,
  moveVertex,
  parseVertices,
  removeVertex,
  storeVertices,
} from "../../lib/site/client/explorer/terrain-points.js";
import {
  movePoint,
  resetView,
  roundForRange,
  toViewState,
  zoomToBox,
  zoomView,
} from "../../lib/site/client/explorer/zoom.js";
import { parseUrlState } from "../../lib/site/client/shared/url-state.js";

const parseState = (hash) => parseUrlState(`#${hash}`, DEFAULTS, { keepUnknownKeys: true });
const parseHash = (hash) => parseConfig(parseState(hash));
const listSettings = (hash) =>
  parseHash(hash).requests.map(({ plan }) => plan.variants[0].settings);

describe("parseConfig", () => {
  test("each map reads its own terrain and engine, and both read the other keys", () => {
    const hash = "terrain=flat&compare=1&difficulty2=10&gravity=7&h0=2&v1=9&h=3&v=-4";
    expect(listSettings(hash)).toMatchObject([
      { terrain: "flat", engine: "exact", gravity: 7 },
      { terrain: { kind: "blend", d: 1 }, engine: "pymunk", gravity: 7 },
    ]);
    expect(parseHash(hash)).toMatchObject({
      point: { x: -4, y: 3 },
      variants: Array(2).fill({ x: { range: [1, 9] }, y: { range: [2, 50] } }),
    });
  });

  test("versus gives the second map its own value of one parameter", () => {
    const hash = "compare=1&versus=gravity&gravity=7&gravity2=3&target=20&target2=30";
    expect(listSettings(hash)).toMatchObject([
      { gravity: 7, target: 20 },
      { gravity: 3, target: 20 },
    ]);
  });

  test("selecting another point does not change the map's spec", () => {
    const [first, second] = ["difficulty=2&h=4", "difficulty=9&h=5"].map((hash) =>
      parseHash(`x=difficulty&${hash}`),
    );
    expect(first.requests[0].spec).toEqual(second.requests[0].spec);
    expect(second.point).toEqual({ x: 9, y: 5 });
  });

  test.for([
    ["terrain=formula&formula=2sin(x)", "formula", "Write * between"],
    ["terrain=formula&formula=sin x", "formula", "write sin(x)"],
    ["terrain=formula&formula=1%2Bcos x", "formula", "write cos(x)"],
    ["terrain=sien", "terrain", 'Did you mean "sine"?'],
    ["terrain=points&points=0,1,2", "points", "pairs of x and y"],
    ["terrain=points&points=file:lost.csv", "points", "Choose the file again"],
    ["tolerance=-1", "tolerance", "at least 0"],
    ["engine=box2d", "engine", 'Unknown engine "box2d"'],
    ["gravity=", "gravity", "finite number"],
    ["bounces=2.5", "bounces", "integer"],
    ["h0=50", "h1", "ascending order"],
    ["v1=fast", "v1", "finite number"],
    ["x=friction", "x", "requires the planck engine"],
    ["x=height&y=height", "y", "both"],
    ["x=restitution&restitution1=2", "restitution1", "at most 1"],
    ["metric=outcome", "metric", "Choose from: error"],
    ["metric=probability&noise.height=-1", "noise.height", "at least 0"],
    ["size=5000", "size", "at most 1000"],
    ["compare=1&difficulty2=11", "difficulty2", "at most 10"],
    ["compare=1&versus=height", "versus", "Unknown fixed parameter"],
    ["system=pool&red.x=0.5&red.y=1", "red.y", "overlap"],
    ["system=pool&puzzle={", "puzzle", "JSON object"],
    ["system=pool&pocket=middle", "pocket", "middle"],
  ])("%s has an error at %s, and no map or point", ([hash, key, message]) => {
    const { errors, requests, point } = parseHash(hash);
    expect(errors).toEqual({ [key]: expect.stringContaining(message) });
    expect({ requests, point }).toEqual({ requests: [], point: undefined });
  });

  test("an invalid coordinate removes the point, but not the map", () => {
    const { errors, requests, point } = parseHash("h=high");
    expect([Object.keys(errors), requests.length, point]).toEqual([["h"], 1, undefined]);
  });

  test("selecting the other axis's parameter swaps the axes", () => {
    expect(selectAxis({ x: "V", y: "phi" }, "x", "phi")).toEqual({ x: "phi", y: "V" });
    expect(selectAxis({ x: "V", y: "phi" }, "y", "a")).toEqual({ x: "V", y: "a" });
  });

  test("another puzzle clears the previous one's ball axes and positions", () => {
    const state = parseState("system=pool&x=red.x&cue.y=1.5");
    const { errors, requests } = parseConfig({ ...state, ...selectPuzzle(state, "seven-ball") });
    expect(errors).toEqual({});
    expect(requests[0].plan.variants[0].settings.balls.cue).toEqual([0.32, 0.48]);
  });
});

describe("Compare", () => {
  const applyComparisonToggle = (state) => ({ ...state, ...toggleComparison(state) });
  const formatDifference = (hash) =>
    formatCommand(
      createDifferenceRequest(...parseHash(`compare=1&${hash}`).requests).plan,
      "",
      "d.png",
    );

  test("compare=0 is off", () => {
    expect(parseHash("compare=0").variants).toHaveLength(1);
  });

  test("the second map starts as a copy with another engine, then keeps its settings", () => {
    const compared = applyComparisonToggle(parseState("difficulty=7&engine=planck"));
    expect(compared).toMatchObject({ compare: "1", difficulty2: "7", engine2: "exact" });
    const edited = { ...compared, terrain2: "sine" };
    expect(applyComparisonToggle(applyComparisonToggle(edited))).toEqual(edited);
  });

  test("a difference has a command only if exactly one setting differs", () => {
    expect(formatDifference("").command).toContain("--versus engine=pymunk");
    expect(
      formatDifference("engine2=exact&gravity=3&versus=gravity&gravity2=9.81").command,
    ).toContain("--versus gravity=9.81");
    expect(formatDifference("terrain2=sine")).toEqual({
      note: expect.stringContaining("one setting"),
    });
  });
});

describe("zoom", () => {
  const [view] = parseHash("h0=0&h1=40&v0=10&v1=30").variants;

  test("an anchor in view keeps its relative position, and one out of view is centred", () => {
    expect(zoomView(view, { y: 10, x: 30 }, 2)).toEqual({ h0: "5", h1: "25", v0: "20", v1: "30" });
    expect(zoomView(view, { y: 100, x: 20 }, 0.5)).toEqual({
      h0: "60",
      h1: "140",
      v0: "0",
      v1: "40",
    });
  });

  test("precision grows with the zoom, down to a minimum range width", () => {
    expect(roundForRange([0, 50], Math.PI)).toBe(3.14);
    expect(roundForRange([3, 3.5], Math.PI)).toBe(Number(Math.PI.toFixed(4)));
    expect(toViewState(view, [1, 1 + 1e-10], [1, 50])).toEqual({});
  });

  test("a box zooms whichever way it is dragged, and a thin one is a click", () => {
    const expected = { v0: "12", v1: "14", h0: "5", h1: "35", v: "13", h: "20" };
    expect(zoomToBox(view, { x: 14, y: 5 }, { x: 12, y: 35 })).toEqual(expected);
    expect(zoomToBox(view, { x: 14, y: 5 }, { x: 14.1, y: 35 })).toBeUndefined();
  });

  test("the view pans only along an axis on which the point leaves it", () => {
    const update = movePoint(view, { y: 38, x: 20 }, { x: -0.1, y: 0.1 });
    expect(update).toEqual({ h: "42", v: "18", h0: "2", h1: "42" });
  });

  test("no sequence of zooms and moves leaves the axes' limits, and Reset restores the range", () => {
    const action = fc.oneof(
      fc.constantFrom(0.5, 2).map((factor) => (axes, point) => zoomView(axes, point, factor)),
      fc
        .record({ x: fc.constantFrom(-0.7, 0.7), y: fc.constantFrom(-0.7, 0.7) })
        .map((step) => (axes, point) => movePoint(axes, point, step)),
    );
    const checkActions = (actions) => {
      const state = parseState("x=restitution&y=gravity&size=2");
      for (const getUpdate of actions) {
        const { variants, point } = parseConfig(state);
        Object.assign(state, getUpdate(variants[0], point));
        expect(parseConfig(state).errors).toEqual({});
      }
      Object.assign(state, resetView(parseConfig(state).variants[0]));
      expect(parseConfig(state).variants[0].x.range).toEqual([0.3, 1]);
    };
    fc.assert(fc.property(fc.array(action, { maxLength: 8 }), checkActions), {
      seed: 1,
      numRuns: 40,
    });
  });
});

describe("a terrain of points", () => {
  const vertices = { x: [-10, 5, 20], y: [0, 1, 2] };

  test("a small terrain is stored in the URL, and a large one by a unique reference", () => {
    expect(storeVertices(vertices)).toBe("-10,0,5,1,20,2");
    expect(parseVertices("-10,0,5,1,20,2")).toEqual(vertices);
    const x = Array.from({ length: 500 }, (_, index) => index);
    const terrains = [
      { x, y: x },
      { x, y: x.toReversed() },
    ];
    const references = terrains.map((terrain) => storeVertices(terrain, "hill.csv"));
    expect(references[0]).toBe("file:hill.csv");
    expect(references.map(parseVertices)).toEqual(terrains);
  });

  test("edits keep x ascending and the start of a throw on the terrain", () => {
    expect(moveVertex(vertices, 1, { x: 99, y: 3.14 })).toEqual({
      x: [-10, 19.9, 20],
      y: [0, 3.1, 2],
    });
    expect(moveVertex(vertices, 0, { x: 4, y: 0 }).x).toEqual([0, 5, 20]);
    expect(insertVertex(vertices, { x: 7, y: 9 })).toEqual({
      vertices: { x: [-10, 5, 7, 20], y: [0, 1, 9, 2] },
      index: 2,
    });
    expect(removeVertex(vertices, 1)).toEqual({ x: [-10, 20], y: [0, 2] });
    expect(removeVertex(vertices, 0)).toBe(vertices);
  });
});

describe("attempts", () => {
  const spec = { setup: { terrain: "difficulty-4", engine: "pymunk", gravity: 7 }, tolerance: 3 };
  const trials = [30, 40].map((target) => ({
    problem: { target },
    attempts: [
      {},
      { answer: { height: 2, horizontal_velocity: 9 }, outcome: { verdict: "success" } },
    ],
  }));
  const state = { ...DEFAULTS, ...SYSTEM_READERS.throw.getTrialState(spec, trials[0].problem) };
  const locateTrialAttempts = (update, x = "velocity") =>
    locateAttempts(trials, spec, SYSTEM_READERS.throw, { ...state, ...update }, { x, y: "height" });

  test("a trial's state gives the map its settings", () => {
    expect(parseConfig(state).requests[0].plan.variants[0].settings).toMatchObject({
      terrain: { kind: "blend", d: 1 / 3 },
      engine: "pymunk",
      gravity: 7,
      target: 30,
      tolerance: 3,
    });
  });

  test("only the trials whose problem the map shows are drawn", () => {
    expect(locateTrialAttempts({}).marks).toEqual([{ x: 9, y: 2, number: 2, isSuccess: true }]);
    expect(locateTrialAttempts({ engine: "exact" })).toEqual({ marks: [], matchingTrialCount: 0 });
    expect(locateTrialAttempts({}, "target").marks.map(({ x }) => x)).toEqual([30, 40]);
  });
});
