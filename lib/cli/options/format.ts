import { type Command, Option } from "commander";
import { toSingleLine } from "../../core/escape.js";
import { formatTable, type TableFormat } from "../../core/table.js";

const FORMAT_FLAGS = ["json", "csv", "markdown", "latex"] as const;
export type FormatFlags = Partial<Record<(typeof FORMAT_FLAGS)[number], boolean>>;

export function addFormatOptions(command: Command): Command {
  for (const flag of FORMAT_FLAGS) {
    const isMachineReadable = flag === "json" || flag === "csv";
    const option = new Option(
      `--${flag}`,
      `print ${isMachineReadable ? "every field, unrounded," : "the table"} as ${flag}`,
    );
    command.addOption(option.conflicts(FORMAT_FLAGS.filter((other) => other !== flag)));
  }
  return command;
}

/** How to split a text table into sections, to reduce its width. */
interface Sections<Row> {
  heading(row: Row): string;
  /** The columns that the heading replaces. */
  replaces: string[];
}

function formatSections<Row>(
  rows: Row[],
  toReadableRows: (rows: Row[]) => object[],
  { heading, replaces }: Sections<Row>,
): string {
  const sections = [...new Set(rows.map(heading))].map((title) => {
    const sectionRows = toReadableRows(rows.filter((row) => heading(row) === title)).map((row) =>
      Object.fromEntries(Object.entries(row).filter(([key]) => !replaces.includes(key))),
    );
    return `${toSingleLine(title)}\n${formatTable(sectionRows, "text")}`;
  });
  return sections.join("\n\n");
}

/** Prints `rows` in the format that `flags` selects: raw for JSON and CSV, or via `toReadableRows`. */
export function printRows<Row extends object>(
  rows: Row[],
  flags: FormatFlags,
  toReadableRows: (rows: Row[]) => object[],
  sections?: Sections<Row>,
): TableFormat {
  const format = FORMAT_FLAGS.find((flag) => flags[flag]) ?? "text";
  if (format === "text" && sections) console.log(formatSections(rows, toReadableRows, sections));
  else
    console.log(
      formatTable(format === "json" || format === "csv" ? rows : toReadableRows(rows), format),
    );
  return format;
}
