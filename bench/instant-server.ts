// A chat-completions server that responds immediately, so that only client overhead is measured.
// It prints its port. GET /times returns, and clears, the timestamp of every 1,000th call.
// Under /tools, it makes a tool call until a conversation has `TOOL_CALL_COUNT` results.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const REASONING_TEXT =
  "The ball should land a little nearer, so the velocity has to change. ".repeat(7);
const TOOL_CALL_COUNT = 5;
let callCount = 0;
let timestamps: number[] = [];

const server = createServer((request, response) => {
  const hasTools = request.url?.startsWith("/tools/");
  let body = "";
  if (hasTools)
    request.on("data", (chunk) => {
      body += chunk;
    });
  request.resume().on("end", () => {
    response.setHeader("content-type", "application/json");
    if (request.url === "/times") {
      response.end(JSON.stringify(timestamps));
      timestamps = [];
      return;
    }
    if (++callCount % 1000 === 0) timestamps.push(performance.now());
    const answer = { height: 10, horizontal_velocity: 1 + (callCount % 170) / 10 };
    const json = JSON.stringify(answer);
    const callsTool = hasTools && body.split('"tool_call_id"').length <= TOOL_CALL_COUNT;
    const call = {
      id: `${callCount}`,
      type: "function",
      function: { name: "simulate", arguments: json },
    };
    const message = callsTool
      ? { role: "assistant", content: REASONING_TEXT, tool_calls: [call] }
      : { role: "assistant", content: REASONING_TEXT + json };
    const choices = [{ index: 0, message, finish_reason: callsTool ? "tool_calls" : "stop" }];
    const usage = { prompt_tokens: 500, completion_tokens: 130, total_tokens: 630 };
    response.end(
      JSON.stringify({
        id: "1",
        object: "chat.completion",
        created: 1,
        model: "instant",
        choices,
        usage,
      }),
    );
  });
});
server.listen(0, "127.0.0.1", () => console.log((server.address() as AddressInfo).port));
