// Every text that a model is sent. A change to one must increment `PROMPT_VERSION`.

export const TOOL_NAME = "simulate";

/** `{{name}}` is a placeholder. A replacement may use those of its default, and `EXTRA_PLACEHOLDERS`. */
export const DEFAULT_TEMPLATES = {
  system: "{{briefing}}\n\n{{procedure}}",
  briefing: "{{briefing}}",
  procedure: "You may give up to {{answers}} answers. {{feedbackRule}} {{scoringRule}}",
  simulationRule: "After each one a simulator shows you what happened.",
  checkRule: "After each one you are asked to check your work.",
  lastAnswerRule: "Your last answer counts.",
  newAttemptRule: "Each is a new attempt from the same start.",

  user: "{{examples}}\n\n{{question}}\n\n{{advice}}\n\n{{instruction}} {{answerRequest}}",
  question: "{{question}}",
  advice: "{{advice}}",
  instruction: "Think step by step, in one paragraph of at most {{words}} words.",
  answerRequest: "Then give {{format}}",
  format: "{{format}}",

  example: "Solved example {{number}}:\n{{example}}",
  questionAfterExamples: "Now your problem:\n{{question}}",
  exampleReasoning: "Reasoning: {{prose}}",
  exampleCritique: "Critique: {{prose}}",
  exampleAnswer: "Answer: {{answer}}",

  feedback: "Simulation: {{feedback}}",
  followUp: "{{feedback}}\n\n{{request}}",
  critiqueRequest:
    "Critique your last answer briefly. Then give a new JSON answer{{confirmation}}.",
  checkRequest: "Check your last answer briefly. Then give a new JSON answer{{confirmation}}.",
  confirmation: ', or if the last one succeeds, repeat it with "done": true',
  correctionRequest: "Correct this briefly. Then give a new JSON answer.",
  emptyReply: "(no reply)",

  fault: "{{fault}}",
  impossibleFault: "That answer is impossible. {{reason}}",
  missingAnswerFault: "Your reply has no complete answer. End your reply with {{format}}",
  truncatedFault:
    "Your reply was truncated before a final answer. Write a shorter reply. End your reply with {{format}}",
  refusedFault:
    "Your reply was refused or filtered before a final answer. End your reply with {{format}}",
  overflowFault: "The conversation exceeded the context length. End your reply with {{format}}",
  degenerateFault:
    "Your reply was repetitive or malformed, and has no final answer. End your reply with {{format}}",
  unexpectedCallFault:
    "Your reply is a tool call, but no tools are available. End your reply with {{format}}",
  lengthFault: "Your reply reached the limit of {{limit}} characters.",

  toolDescription:
    "Simulates one candidate answer and reports what happened. The call is not scored.",
  toolProcedure:
    `You have a simulator: the function ${TOOL_NAME}. Your budget of calls is {{budget}}, and every call counts. ` +
    "Calls are not scored. Only your final answer is.",
  toolInstruction:
    "In each reply, think step by step, in one paragraph of at most {{words}} words.",
  toolAnswerRequest: `Then either call ${TOOL_NAME} to test a candidate or, when you are finished, make no call and give {{format}}`,
  toolCallsLeft: "Calls left: {{count}}.",
  toolNoCallsLeft: "No calls are left. Give {{format}}",
  toolBudgetFault: "This call exceeds your budget, and was not simulated.",
  toolNameFault: `That function does not exist. The only function is ${TOOL_NAME}.`,
  toolArgumentsFault: "The arguments must be a JSON object with a number for each of: {{fields}}.",
  toolTextCallFault:
    "Your reply has a call as plain text, which was not simulated. End your reply with {{format}}",
  toolExampleCall: "Simulated: {{answer}}",
  toolExampleAnswer: "Final answer: {{answer}}",
} as const;

export type TemplateName = keyof typeof DEFAULT_TEMPLATES;

export const TEMPLATE_NAMES = Object.keys(DEFAULT_TEMPLATES) as TemplateName[];

/** `problem` and `outcome` are JSON values, and take a path: `{{problem.target}}`. */
export const EXTRA_PLACEHOLDERS: Partial<Record<TemplateName, string[]>> = {
  briefing: ["problem"],
  question: ["problem"],
  format: ["fields"],
  feedback: ["problem", "outcome"],
};

/** An empty replacement removes one of these parts. Any other could leave an empty message. */
export const REMOVABLE_TEMPLATES: TemplateName[] = [
  "system",
  "briefing",
  "procedure",
  "simulationRule",
  "checkRule",
  "lastAnswerRule",
  "newAttemptRule",
  "advice",
  "instruction",
  "answerRequest",
  "exampleReasoning",
  "exampleCritique",
  "confirmation",
  "toolProcedure",
  "toolInstruction",
  "toolAnswerRequest",
  "toolCallsLeft",
];
