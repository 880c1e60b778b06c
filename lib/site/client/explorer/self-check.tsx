import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { FILES } from "../../urls.js";
import { ErrorMessage } from "../shared/controls.js";
import { useAsync } from "../shared/hooks.js";
import { loadScript } from "../shared/load.js";
import { generalWorker } from "../shared/workers.js";

function Hashes(): VNode {
  const { value, error } = useAsync(
    () =>
      Promise.all([
        generalWorker.run((jobs) => jobs.computeHashes()),
        loadScript<Record<string, string>>(FILES.hashes),
      ]),
    [],
  );
  if (value === undefined) return error ? <ErrorMessage message={error} /> : <p>Computing…</p>;
  const [browserHashes, buildHashes] = value;
  return (
    <ul>
      {Object.entries(browserHashes).map(([name, hash]) => (
        <li key={name}>
          The SHA-256 of a fixed set of results, for {name}, is <code>{hash}</code>:{" "}
          <b>{hash === buildHashes[name] ? "the same as" : "different from"}</b> that of the program
          which built this site.
        </li>
      ))}
    </ul>
  );
}

/** Compares hashes of this browser's simulation results with those computed by Node at build time. */
export function SelfCheck(): VNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details class="self-check" onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>Check this browser's arithmetic</summary>
      {isOpen && <Hashes />}
    </details>
  );
}
