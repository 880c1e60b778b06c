// A custom method: SimLM, instructed to change one value at a time and scored on its best answer.
//   simlm run --plugin examples/method.mjs --task sine --method simlm,one-at-a-time --model …

/** @type {import("simlm").Method} */
const oneAtATime = {
  name: "one-at-a-time",
  advice: "From one answer to the next, change only one of the values.",
  policy: ({ answers }) => ({
    answers,
    history: "kept",
    feedback: "simulation",
    stops: "success",
    scored: "best",
  }),
};

export default { methods: [oneAtATime] };
