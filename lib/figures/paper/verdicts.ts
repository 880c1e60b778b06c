import type { Data } from "plotly.js-dist";
import type { Claim } from "../../paper/claims/claim.js";
import { countVerdicts } from "../../paper/claims/ledger.js";
import { type ClaimVerdict, VERDICTS } from "../../paper/claims/rules.js";
import type { Figure } from "../base/figure.js";
import { axis, COLOURS } from "../base/style.js";

const VERDICT_COLOURS: Record<ClaimVerdict, { fill: string; text: string }> = {
  supported: { fill: COLOURS.blue, text: "white" },
  contradicted: { fill: COLOURS.orange, text: COLOURS.ink },
  inconclusive: { fill: COLOURS.grey, text: "white" },
  "not testable": { fill: COLOURS.faint, text: COLOURS.ink },
};

/** Stacked bars of the verdicts on the paper's claims, one for each kind. Our own statements are omitted. */
export function verdictsFigure(ledger: readonly Claim[]): Figure {
  const claims = ledger.filter(({ kind }) => kind !== "finding");
  const counts = countVerdicts(claims).filter(({ kind }) => kind !== "finding");
  const labels = counts.map(({ kind, about }) => {
    const decided = claims.filter((claim) => claim.kind === kind && claim.rule !== "none");
    const sources = [...new Set(decided.map(({ source }) => source))].sort();
    return `${about}<br>(${sources.join(", ")})`;
  });
  const data = VERDICTS.map(
    (verdict): Data => ({
      type: "bar",
      orientation: "h",
      name: verdict,
      y: labels,
      x: counts.map((row) => row[verdict]),
      text: counts.map((row) => String(row[verdict] || "")),
      textposition: "inside",
      insidetextanchor: "middle",
      textangle: 0,
      textfont: { color: VERDICT_COLOURS[verdict].text, size: 13 },
      marker: { color: VERDICT_COLOURS[verdict].fill, line: { color: "white", width: 1 } },
      hoverinfo: "x+name",
    }),
  );
  const descriptions = counts.map(
    (row) => `${row.about}: ${VERDICTS.map((verdict) => `${row[verdict]} ${verdict}`).join(", ")}.`,
  );
  return {
    data,
    layout: {
      title: { text: "Verdicts on the paper's claims", xref: "container", x: 0.015 },
      barmode: "stack",
      bargap: 0.3,
      xaxis: axis("Number of claims"),
      yaxis: { autorange: "reversed", ticks: "", showline: false },
      legend: { orientation: "h", traceorder: "normal", x: 0, y: 1, yanchor: "bottom" },
      margin: { l: 250, r: 20, t: 75, b: 50 },
    },
    width: 780,
    height: 290,
    alt: descriptions.join(" "),
    rows: claims.map(({ id, kind, verdict, source }) => ({ id, kind, verdict, source })),
  };
}
