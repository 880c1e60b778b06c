import type { WriteSiteFile } from "../build/directory.js";
import { writePage } from "./layout.js";

const INTRODUCTIONS = {
  Explorer:
    "Each cell is one simulation. Point at one to see it, click to keep it, and drag a box to zoom. Back undoes a zoom.",
  Transcripts: "Every scored trial, word for word, beside what the simulator made of each answer.",
  Play: "You get the model's question, its feedback and its number of tries. Then see how you rank. The last task is a pool table to practise on.",
} as const;

/** Writes the HTML shells of the client-rendered pages. */
export function writeApps(write: WriteSiteFile): void {
  for (const section of Object.keys(INTRODUCTIONS) as (keyof typeof INTRODUCTIONS)[])
    writePage(
      write,
      { section, script: section.toLowerCase() },
      <>
        <header class="page-header">
          <h1>{section}</h1>
          <p>{INTRODUCTIONS[section]}</p>
        </header>
        <noscript>This page runs the simulators in your browser, so it needs JavaScript.</noscript>
        <div id="app" />
      </>,
    );
}
