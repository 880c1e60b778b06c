import { checkArray } from "../../core/errors.js";
import { escapeHtml } from "../../core/escape.js";
import { CLAIM_KINDS, type Claim } from "../../paper/claims/claim.js";
import { VERDICTS } from "../../paper/claims/rules.js";
import { getCellPublisher } from "../host/index.js";
import { escapeInline } from "./text.js";

function formatEvidenceLink({ notebook, figure, section }: Claim): string {
  // Jupyter's id of a heading is its text with hyphens.
  const fragment = figure || section.replaceAll(" ", "-");
  const label = figure ? "Figure" : notebook === "claims" ? "Method" : "Table";
  return `[${section || figure ? label : "Notebook"}](${notebook}.ipynb${fragment && `#${fragment}`})`;
}

function formatClaim(claim: Claim): string {
  const { id, kind, place, published, ours, interval, source, rule, detectable, note } = claim;
  const isCodeCheck = kind === "code-check";
  const ourValue = [ours, interval && ` (95% interval ${interval})`, `, ${source}`].join("");
  const values = [
    published && `${isCodeCheck ? "The text" : "Published"}: ${published}`,
    ours && (isCodeCheck ? `The released code: ${ours}` : `Ours: ${ourValue}`),
    detectable && `Detectable: ${detectable}`,
    `Rule: ${rule}`,
  ];
  const lines = [
    `<span class="claim" id="${escapeHtml(id)}"></span>**${escapeInline(claim.claim)}** (${escapeInline(place)}) ${formatEvidenceLink(claim)}`,
    escapeInline(values.filter(Boolean).join(" · ")),
    note && `<small>${escapeInline(note)}</small>`,
  ];
  return `- ${lines.filter(Boolean).join("<br>")}`;
}

/** Formats `claims` as Markdown: a section for each verdict, with a list for each kind of claim. */
export function formatLedger(claims: readonly Claim[]): string {
  const sections = VERDICTS.flatMap((verdict) => {
    const lists = Object.entries(CLAIM_KINDS).flatMap(([kind, title]) => {
      const items = claims.filter((claim) => claim.verdict === verdict && claim.kind === kind);
      return items.length === 0
        ? []
        : [`### ${title} (${items.length})`, items.map(formatClaim).join("\n")];
    });
    const heading = `## ${verdict[0].toUpperCase()}${verdict.slice(1)}`;
    return [heading, ...(lists.length > 0 ? lists : ["None."])];
  });
  return sections.join("\n\n");
}

/** Displays the claims of `claimsLedger` grouped by verdict, each with a link to its evidence. */
export function showClaims(claims: readonly Claim[]): void {
  checkArray("claims", claims);
  getCellPublisher()({ data: { "text/markdown": formatLedger(claims) } });
}
