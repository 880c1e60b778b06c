/** The paper's numbers. It gives no standard deviations, so its means have no intervals. */
export interface Published {
  /** Mean errors in metres. Experiment A is the task `flat`, and B is `sine`. */
  table1: {
    source: "published";
    model: string;
    task: string;
    method: string;
    examples: number;
    meanError: number;
  }[];
  /** Rates from 0 to 1. The paper's "Random" is the method `random`, with the model `none`. */
  table2: { source: "published"; model: string; method: string; successRate: number }[];
}
