// The Jupyter notebook format (nbformat 4). This module uses no Node API.
import { z } from "zod";
import { getErrorMessage, InputError } from "../core/errors.js";

/** Jupyter stores text as one string or as an array of lines. */
const multilineSchema = z.union([
  z.string(),
  z.array(z.string()).transform((lines) => lines.join("")),
]);

/** Values by MIME type. JSON types hold any JSON; all others hold text, in base64 for images. */
const mimeBundleSchema = z
  .object({
    "text/plain": multilineSchema.optional(),
    "text/markdown": multilineSchema.optional(),
    "text/html": multilineSchema.optional(),
    "image/png": multilineSchema.optional(),
  })
  .catchall(z.unknown());

const displayFields = {
  data: mimeBundleSchema,
  /** `showFigure` stores the name of the figure's files, and its `Figure.grids`. */
  metadata: z
    .looseObject({
      simlm: z
        .object({
          name: z.string().optional(),
          grids: z.array(z.looseObject({ label: z.string() })).optional(),
        })
        .optional(),
    })
    .default({}),
};

const outputSchema = z.discriminatedUnion("output_type", [
  z.object({ output_type: z.literal("stream"), name: z.string(), text: multilineSchema }),
  z.object({ output_type: z.literal("display_data"), ...displayFields }),
  z.object({
    output_type: z.literal("execute_result"),
    execution_count: z.number().nullable().default(null),
    ...displayFields,
  }),
  z.object({
    output_type: z.literal("error"),
    ename: z.string(),
    evalue: z.string(),
    traceback: z.array(z.string()),
  }),
]);

const cellSchema = z.looseObject({
  cell_type: z.enum(["code", "markdown", "raw"]),
  source: multilineSchema,
  id: z.string().optional(),
  metadata: z.looseObject({ tags: z.array(z.string()).optional() }).default({}),
  outputs: z.array(outputSchema).optional(),
  execution_count: z.number().nullish(),
});

const notebookSchema = z.object({
  cells: z.array(cellSchema),
  metadata: z.looseObject({}).default({}),
});

export type MimeBundle = z.infer<typeof mimeBundleSchema>;
export type CellOutput = z.infer<typeof outputSchema>;
export type DisplayOutput = Extract<CellOutput, { data: unknown }>;
export type NotebookCell = z.infer<typeof cellSchema>;
export type Notebook = z.infer<typeof notebookSchema>;

/** The content of a `display_data` message. The front end selects one MIME type of `data`. */
export interface DisplayData {
  data: MimeBundle;
  metadata?: object;
  transient?: { display_id: string };
}

/** The metadata that JupyterLab writes for the tslab kernel. */
const KERNEL_METADATA = {
  kernelspec: { display_name: "TypeScript", language: "typescript", name: "tslab" },
  language_info: {
    codemirror_mode: { mode: "typescript", name: "javascript", typescript: true },
    file_extension: ".ts",
    mimetype: "text/typescript",
    name: "typescript",
    version: "3.7.2",
  },
};

/** Parses an .ipynb file's text, and joins its line arrays. `path` appears in error messages. */
export function parseNotebook(json: string, path: string): Notebook {
  try {
    return notebookSchema.parse(JSON.parse(json));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : getErrorMessage(error);
    throw new InputError(`${path} is not a Jupyter notebook: ${cause}`);
  }
}

/** Whether "run all" executes `cell`: non-blank code without the `skip-execution` tag. */
export const isExecutableCell = ({ cell_type, source, metadata }: NotebookCell): boolean =>
  cell_type === "code" && source.trim() !== "" && !metadata.tags?.includes("skip-execution");

/** Returns the source of each executable cell. */
export const listExecutableSources = ({ cells }: Notebook): string[] =>
  cells.filter(isExecutableCell).map(({ source }) => source);

const splitKeepingNewlines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

const sortKeys = (_key: string, value: unknown): unknown =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

function toStoredOutput(output: CellOutput): object {
  if (output.output_type === "error") return output;
  if (output.output_type === "stream")
    return { ...output, text: splitKeepingNewlines(output.text) };
  const entries = Object.entries(output.data).map(([mimeType, value]) => [
    mimeType,
    mimeType.startsWith("text/") && typeof value === "string" ? splitKeepingNewlines(value) : value,
  ]);
  return { ...output, data: Object.fromEntries(entries) };
}

/** Returns a unique id for each cell. A missing or repeated id becomes an unused `cell-N`. */
function assignCellIds(cells: NotebookCell[]): string[] {
  const originalIds = cells.map(({ id }) => id);
  return originalIds.map((id, index) => {
    if (id !== undefined && originalIds.indexOf(id) === index) return id;
    // A step of cells.length keeps the candidates of different cells disjoint.
    let suffix = index + 1;
    while (originalIds.includes(`cell-${suffix}`)) suffix += cells.length;
    return `cell-${suffix}`;
  });
}

/** Returns nbformat 4.5 text in Jupyter's own layout, so that diffs stay small. */
export function serializeNotebook(notebook: Notebook): string {
  const ids = assignCellIds(notebook.cells);
  const cells = notebook.cells.map(({ outputs = [], execution_count = null, ...cell }, index) => ({
    ...cell,
    id: ids[index],
    source: splitKeepingNewlines(cell.source),
    ...(cell.cell_type === "code" && { execution_count, outputs: outputs.map(toStoredOutput) }),
  }));
  const metadata = { ...notebook.metadata, ...KERNEL_METADATA };
  return `${JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }, sortKeys, 1)}\n`;
}
