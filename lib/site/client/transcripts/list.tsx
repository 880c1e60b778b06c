import type { VNode } from "preact";
import { formatModelLabel } from "../../../analysis/readable.js";
import { formatCount } from "../../format.js";
import { Scroll } from "../../scroll.js";
import { Button } from "../shared/controls.js";
import type { TrialMatch } from "./filter.js";

const PAGE_SIZE = 6;

interface ListProps {
  matches: TrialMatch[];
  /** Index in `matches` of the selected trial, whose page is displayed; or −1. */
  selectedIndex: number;
  onSelect(selectedIndex: number): void;
}

export function TrialList({ matches, selectedIndex, onSelect }: ListProps): VNode {
  const firstIndex = Math.max(0, selectedIndex - (selectedIndex % PAGE_SIZE));
  const page = matches.slice(firstIndex, firstIndex + PAGE_SIZE);
  const pageCount = Math.ceil(matches.length / PAGE_SIZE);
  return (
    <>
      <Scroll>
        <table class="trials">
          <thead>
            <tr>
              <th>Trial</th>
              <th>Outcome</th>
              <th class="number">Off by</th>
              {["Task", "Method", "Model", "Source", "Run"].map((name) => (
                <th key={name}>{name}</th>
              ))}
              <th class="number">Examples</th>
              <th class="number">Answers</th>
            </tr>
          </thead>
          <tbody>
            {page.map(({ source, cell, entry }, row) => {
              const { label, metric } = source.cells[cell];
              return (
                <tr
                  key={row}
                  aria-current={firstIndex + row === selectedIndex}
                  onClick={() => onSelect(firstIndex + row)}
                >
                  <td>
                    <button type="button" class="link">
                      Trial {entry.trialIndex}
                    </button>
                  </td>
                  <td class={entry.outcome}>{entry.outcome}</td>
                  <td class="number">
                    {entry.distance === null
                      ? "–"
                      : `${entry.distance.toFixed(2)} ${metric?.unit ?? ""}`}
                  </td>
                  <td>{label.task}</td>
                  <td>{label.method}</td>
                  <td class="label">{formatModelLabel(label)}</td>
                  <td class="label">
                    {[label.source, label.protocol, label.variant].filter(Boolean).join(", ")}
                  </td>
                  <td class="label">{label.run}</td>
                  <td class="number">{label.examples}</td>
                  <td class="number">{entry.attemptCount}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </Scroll>
      <div class="row">
        <p class="note">
          <span role="status">
            {(firstIndex + 1).toLocaleString("en")}–
            {(firstIndex + page.length).toLocaleString("en")} of{" "}
            {formatCount(matches.length, "trial")}.
          </span>{" "}
          “Off by” is the task's primary metric, such as a throw's capped error or a ball's nearest
          approach to its pocket.
        </p>
        <div class="buttons">
          <Button onClick={() => onSelect(firstIndex - PAGE_SIZE)} disabled={firstIndex === 0}>
            Previous page
          </Button>
          <input
            type="number"
            class="page"
            aria-label="Page"
            min={1}
            max={pageCount}
            value={firstIndex / PAGE_SIZE + 1}
            onChange={({ currentTarget }) =>
              onSelect(
                PAGE_SIZE *
                  (Math.min(pageCount, Math.max(1, Math.round(Number(currentTarget.value)))) - 1),
              )
            }
          />
          <Button
            onClick={() => onSelect(firstIndex + PAGE_SIZE)}
            disabled={firstIndex + PAGE_SIZE >= matches.length}
          >
            Next page
          </Button>
        </div>
      </div>
    </>
  );
}
