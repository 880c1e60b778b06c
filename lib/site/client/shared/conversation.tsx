import type { VNode } from "preact";
import type { Message } from "../../../trial/model.js";

const ROLE_LABELS: Record<Message["role"], string> = {
  system: "Briefing",
  user: "Prompt",
  assistant: "Model",
  tool: "Simulator",
};

/** One message of a conversation. `content` is rendered as text, never as HTML. */
export const ChatMessage = ({
  sender,
  content,
  label,
}: {
  sender: Message["role"];
  content: string;
  label?: string;
}): VNode => (
  <div class={`message ${sender}`}>
    <b>{label ?? ROLE_LABELS[sender]}</b>
    <p>{content}</p>
  </div>
);
