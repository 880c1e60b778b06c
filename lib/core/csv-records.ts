import { type Options, Parser } from "#csv-parse";

/** Receives a record's cells and its 1-based row number, in which comments and empty lines count. */
type RecordHandler = (cells: string[], rowNumber: number) => void;

/**
 * Runs csv-parse's transform synchronously. `csv-parse/sync` either retains every record, which
 * exhausts the heap below `LIMITS.rows`, or calls `on_record`, which doubles the parse time.
 */
class RecordParser extends Parser {
  /** Internal to csv-parse, whose version package.json therefore pins. */
  declare private readonly api: {
    state: { record: string[]; expectedRecordLength?: number };
    __onRecord(push: unknown): unknown;
  };

  constructor(
    options: Options,
    private readonly onRecord: RecordHandler,
  ) {
    super(options);
    // Even with `relax_column_count`, csv-parse builds an Error for each record whose length differs
    // from the first, which takes 20 times as long as parsing it. This makes every length match.
    const { api } = this;
    const emitRecord = api.__onRecord.bind(api);
    api.__onRecord = (push) => {
      api.state.expectedRecordLength = api.state.record.length;
      return emitRecord(push);
    };
  }

  get rowCount(): number {
    return this.info.records + this.info.comment_lines + this.info.empty_lines;
  }

  override push(cells: string[] | null): boolean {
    if (cells) this.onRecord(cells, this.rowCount);
    return true;
  }
}

/** Calls `onRecord` for each record of `csv`. Returns the row number of a quoting error, if any. */
export function parseRecords(
  csv: string,
  options: { delimiter: string; comment?: "#" | "# " },
  onRecord: RecordHandler,
): number | undefined {
  const parser = new RecordParser(
    {
      ...options,
      record_delimiter: ["\n", "\r\n", "\r"],
      comment_no_infix: true,
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      trim: true,
    },
    onRecord,
  );
  let errorRowNumber: number | undefined;
  const recordError = (error?: Error | null): void => {
    if (error) errorRowNumber = parser.rowCount + 1;
  };
  parser._transform(new TextEncoder().encode(csv), "utf8", recordError);
  parser._flush(recordError);
  return errorRowNumber;
}
