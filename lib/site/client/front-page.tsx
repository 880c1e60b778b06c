import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { checkAim } from "../../sweep/aim.js";
import { formatFragment } from "../urls.js";
import { mountApp, Slider } from "./shared/controls.js";
import { ErrorMap } from "./shared/error-map.js";
import "./report.js";

function LiveMap(): VNode {
  const [difficulty, setDifficulty] = useState("3");
  return (
    <>
      <ErrorMap
        setup={{ terrain: `difficulty-${difficulty}` }}
        aim={checkAim({})}
        alt={`The error of every throw on rough ground of difficulty ${difficulty}.`}
      />
      <Slider label="Difficulty" min={1} max={10} value={difficulty} onChange={setDifficulty} />
      <a href={`explorer.html#${formatFragment({ difficulty })}`}>Open this map in the Explorer</a>
    </>
  );
}

mountApp(<LiveMap />);
