import { expect, test } from "vitest";
import { InputError } from "../../../lib/core/errors.js";
import { readJsonLines } from "../../../lib/core/jsonl.js";
import {
  describeBoard,
  describeEvents,
  type PoolEvent,
  type ShotInput,
  simulateShot,
} from "../../../lib/physics/pool/index.js";
import { createRackLayout } from "../../support/pool-layouts.js";

const shot = { V: 1, theta: 20, phi: 280, a: 0.4, b: -0.3 };
const balls: ShotInput["balls"] = { cue: [0.5, 1], red: [0.55, 0.6] };
const simulateWith = (changes: object) => simulateShot({ balls, shot, ...changes });

test.each([
  [{ shot: { ...shot, V: 5.1 } }, "V must be from 0 to 5, not 5.1."],
  [{ shot: { ...shot, theta: -1 } }, "theta must be from 0 to 90"],
  [{ shot: { ...shot, b: 1.2 } }, "b must be from -1 to 1"],
  [{ shot: { ...shot, phi: Number.NaN } }, "phi must be a finite number"],
  [{ shot: { ...shot, a: "0" } }, 'a must be a finite number, not "0"'],
  [{ shot: { V: 1 } }, "parameter theta is missing"],
  [{ shot: null }, "shot must be an object with the fields V, theta, phi, a, b, not null."],
  [{ physics: "corected" }, 'Did you mean "corrected"'],
  [{ balls: { red: [0.5, 1] } }, 'named "cue"'],
  [{ balls: { cue: [0.5] } }, "two numbers"],
  [{ balls: { cue: [0.5, 1], red: [0.55, 1] } }, "Balls cue and red overlap"],
  [{ balls: { cue: [1.5, 1] } }, "off the table"],
  [{ balls: { cue: [-0.04, 0.5] } }, "off the table"],
  [{ balls: { cue: [-0.03, 1.13] } }, "off the table"],
  [{ balls: { cue: [0.01, 0.5] } }, "overlaps a cushion"],
  [{ balls: { cue: [0, 0] } }, "is in pocket lb"],
  [{ balls: { ...balls, "a\nb": [0.2, 0.2] } }, "A ball's name"],
  [{ balls: JSON.parse('{"cue": [0.5, 1], "__proto__": [0.2, 0.2]}') }, "A ball's name"],
  [{ balls: { ...createRackLayout(), extra: [0.2, 0.2] } }, "the limit is 16"],
])("%j is rejected", (changes, message) => {
  expect(() => simulateWith(changes)).toThrow(InputError);
  expect(() => simulateWith(changes)).toThrow(message);
});

test("a ball may rest in a pocket's mouth, and V = 0 moves nothing", () => {
  const resting = { cue: [-0.002, 0.9906], red: [0.02, 0.02] };
  const result = simulateWith({ balls: resting, shot: { ...shot, V: 0 } });
  expect(result).toStrictEqual({ physics: "corrected", events: [], final: resting });
  expect(describeEvents(result)).toEqual(["No ball moved."]);
});

test("a heading outside 0–360 is the same direction", () => {
  for (const phi of [-80, 640, 280 + 360e9])
    expect(simulateWith({ shot: { ...shot, phi } })).toEqual(simulateWith({}));
});

test("a ball frozen to a rail runs along it without touching", () => {
  for (const phi of [90, 270]) {
    const { events } = simulateWith({
      balls: { cue: [0.028575, 0.5] },
      shot: { V: 0.1, theta: 0, phi, a: 0, b: 0 },
    });
    expect(events).toHaveLength(1);
  }
});

test("a ball that leaves along the tangent of one that it touches does not hit it", () => {
  for (let phi = 0; phi < 360; phi += 5) {
    const [dx, dy] = [Math.sin, Math.cos].map((part) => 0.05715 * part((phi * Math.PI) / 180));
    const { events } = simulateWith({
      balls: { cue: [0.5, 1], red: [0.5 - dx, 1 + dy] },
      shot: { V: 0.1, theta: 0, phi, a: 0, b: 0 },
    });
    expect(events).toHaveLength(1);
  }
});

test("the board and event descriptions match the paper's format", () => {
  expect(describeBoard({ ...balls, blue: "lb" })).toBe(
    "cue=(0.5,1) red=(0.55,0.6) blue=(in pocket lb)",
  );
  expect(describeEvents(simulateWith({ physics: "paper" })).slice(0, 3)).toEqual([
    "The stick struck ball cue at position (0.5,1).",
    "Ball cue collided with ball red at position (0.558,0.627).",
    "Ball red collided with a cushion at position (0.387,0).",
  ]);
});

test("ungrouped contacts are truncated, but a pocket event is always listed", () => {
  const createEvent = (type: PoolEvent["type"], met: string): PoolEvent => ({
    type,
    ids: ["cue", met],
    t: 0,
    at: [0, 0],
  });
  const events = Array.from({ length: 1000 }, (_, i) => createEvent("cushion", i % 2 ? "3" : "15"));
  expect(describeEvents({ events: [...events, createEvent("pocket", "lb")] }).slice(25)).toEqual([
    "Ball cue fell into pocket lb.",
    "975 later collisions are not listed.",
  ]);
});

test("readJsonLines accepts common file variants, and an error names its line", () => {
  const readLines = (text: string) => [...readJsonLines(text, (value) => value)];
  expect(readLines('\uFEFF{"a":1}\r\n\r\n  \r\n 2 \r3')).toEqual([{ a: 1 }, 2, 3]);
  expect(() => readLines("1\r\n\r\n{")).toThrow(/^Line 3: Each line must be one whole JSON value/);
});
