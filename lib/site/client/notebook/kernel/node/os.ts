export const availableParallelism = (): number => 1;
