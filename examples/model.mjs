// A custom model adapter for any server that has the plain /completions API,
// as llama-server does for a base model that has no chat template.
//   simlm run quick --plugin examples/model.mjs --model base:NAME --base-url http://localhost:8080/v1
import { CallError, InputError } from "simlm";

/** @type {import("simlm").Plugin} */
export default {
  models: {
    base(name, { baseUrl }) {
      if (!baseUrl) throw new InputError("A base: model needs --base-url.");
      return {
        async complete({ messages, temperature, seed, proseTokens }) {
          const turns = messages.map(({ role, content }) => `${role}: ${content}\n\n`);
          const prompt = `${turns.join("")}assistant:`;
          const limits = { max_tokens: 2 * proseTokens, stop: ["\nuser:"] };
          const response = await fetch(`${baseUrl}/completions`, {
            method: "POST",
            headers: { "content-type": "application/json" },
            body: JSON.stringify({ model: name, prompt, temperature, seed, ...limits }),
          }).catch((error) => {
            // error.message can contain the URL, including a password.
            throw new CallError(`No answer from the server (${error.cause?.code}).`, "transient");
          });
          if (!response.ok) {
            const kind = response.status >= 500 ? "transient" : "fatal";
            throw new CallError(
              `HTTP ${response.status}`,
              response.status === 429 ? "rate-limit" : kind,
            );
          }
          const { choices, usage } = await response.json();
          return {
            text: choices[0].text,
            cut: choices[0].finish_reason === "length" ? "truncated" : undefined,
            usage: usage && { input: usage.prompt_tokens, output: usage.completion_tokens },
          };
        },
      };
    },
  },
};
