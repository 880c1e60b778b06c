import type { Standing } from "../../analysis/leaderboard.js";
import type { WriteSiteFile } from "../build/directory.js";
import { writePage } from "./layout.js";
import { buildModelParts } from "./lesson-models.js";
import { buildPhysicsParts, type LessonPart } from "./lesson-physics.js";
import { Html, toHtml } from "./markdown.js";

const TITLE = "Can you out-throw a language model?";

const INTRODUCTION = `A ball is thrown level, from a height $h$ with a velocity $v$. Finding where it
lands is the *forward* problem. Finding the $h$ and $v$ that land it on a target is the *inverse*
problem, and is often far harder. You will try both, and then judge how a language model does.

Work in pairs. You need these pages, a calculator, and the equations of free fall.`;

function formatWorksheet(parts: LessonPart[], includeAnswers: boolean): string {
  let number = 0;
  const sections = parts.map(({ title, minutes, questions }) => {
    const items = questions.map(({ question, answer }) => {
      const answerHtml = includeAnswers
        ? `<div class="answer">\n\n${answer}\n\n</div>`
        : `<div class="answer-space"></div>`;
      return `**${++number}.** ${question}\n\n${answerHtml}`;
    });
    return [`## ${title} <small>${minutes} minutes</small>`, ...items].join("\n\n");
  });
  const minutes = parts.reduce((sum, part) => sum + part.minutes, 0);
  const lead = includeAnswers
    ? `Answers to [the worksheet](lesson.html), for the teacher. The numbers were computed by the simulators when this site was built, and are reference values unless marked.`
    : `A worksheet for ${minutes} minutes.`;
  return [`# ${TITLE}`, lead, INTRODUCTION, ...sections].join("\n\n");
}

export async function writeLesson(write: WriteSiteFile, standings: Standing[]): Promise<void> {
  const parts = [...buildPhysicsParts(), ...(await buildModelParts(standings))];
  for (const includeAnswers of [false, true])
    writePage(
      write,
      { section: "Lesson", ...(includeAnswers && { path: "answers.html", title: "Answers" }) },
      <article class="lesson">
        <Html html={toHtml(formatWorksheet(parts, includeAnswers))} />
      </article>,
    );
}
