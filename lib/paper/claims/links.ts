import { CLAIM_KINDS, type Claim, type ClaimDraft, type ClaimLink } from "./claim.js";

const linkFigure = (notebook: string, figure = notebook): ClaimLink => ({
  notebook,
  figure,
  section: "",
});
const linkSection = (notebook: string, section: string): ClaimLink => ({
  notebook,
  figure: "",
  section,
});

/** Each link target, with the ids of the claims whose evidence it shows. */
const LINK_TARGETS: { link: ClaimLink; ids: RegExp }[] = [
  { link: linkSection("table-1-errors", "The paper's own models"), ids: /^table-1$/ },
  {
    link: linkSection("table-1-errors", "What the paper reports"),
    ids: /^(simlm-beats-cot|simlm-sometimes-worse|all-significant|models-miss|palm-best|flat-is-easier)$/,
  },
  {
    link: linkSection("table-1-errors", "What can be done with no language model?"),
    ids: /^(random-.+|constant|rescaling)$/,
  },
  {
    link: linkFigure("figure-4-methods"),
    ids: /^(simlm-helps-sine|methods-alike-flat|examples-hurt-figure-4|examples-help-simlm)$/,
  },
  { link: linkSection("figure-4-methods", ""), ids: /^larger-is-better$/ },
  { link: linkFigure("figure-1-examples"), ids: /^examples-/ },
  { link: linkSection("figure-3-difficulty", ""), ids: /^ratio-/ },
  { link: linkFigure("figure-2-heatmaps", "figure-2-joints"), ids: /^joints$/ },
  {
    link: linkFigure("what-makes-terrain-hard", "terrain-difficulty"),
    ids: /^(difficulty-.+|sine-is-sensitive)$/,
  },
  {
    link: linkSection("table-2-pool", "The published rates"),
    ids: /^(table-2|pool-(is-hard|simlm-beats-cot|beats-random|gaps-insignificant))$/,
  },
  {
    link: linkSection("table-2-pool", "Random play at equal numbers of shots"),
    ids: /^pool-(equal-shots-.+|pooled-.+|random-gentle)$/,
  },
  { link: linkFigure("table-2-pool"), ids: /^pool-random-/ },
];

type ClaimDefaults = Pick<Claim, "kind" | "part" | "source">;

/** Adds `defaults` and a link to each draft. A claim with no link target links to its ledger table. */
export const completeClaims = (drafts: ClaimDraft[], defaults: ClaimDefaults): Claim[] =>
  drafts.map((draft) => ({
    ...defaults,
    published: "",
    note: "",
    ...draft,
    ...(LINK_TARGETS.find(({ ids }) => ids.test(draft.id))?.link ??
      linkSection("claims", CLAIM_KINDS[draft.kind ?? defaults.kind])),
  }));
