import type { VNode } from "preact";
import { PAPER, SECTIONS } from "./layout.js";

const INSTALL_COMMANDS = "npm ci\nnpm start\nnpx simlm run quick --model openai:NAME";

/** The content of index.html. Without a notebook, there is no `article` or `contents`. */
export function FrontPage({ article, contents }: { article?: VNode; contents?: VNode }): VNode {
  const [, ...otherSections] = Object.entries(SECTIONS);
  return (
    <>
      <header class="masthead">
        <p class="question">{PAPER.replace("SimLM: ", "")}</p>
        <p>
          From what height, and how fast, should a ball be thrown for its third bounce to land on a
          target? The paper asks language models, with and without a simulator to try their answers
          in.
        </p>
      </header>
      <div class="front">
        {article}
        <aside>
          <h2>Every throw, simulated now</h2>
          <noscript>The map is computed in your browser, so it needs JavaScript.</noscript>
          <div id="app" class="live-map" />
          <h2 id="install">Install</h2>
          <p class="note">In a clone of the repository, with Node 20.19, or 22.12 and later:</p>
          <pre class="text-output">{INSTALL_COMMANDS}</pre>
          <p class="note">
            These install the package, rebuild this site, and test your own model. Only the last
            needs an API key. The <a href="manual/tutorial.html">tutorial</a> takes ten minutes.
          </p>
        </aside>
      </div>
      {contents && (
        <section class="front-contents">
          <h2>The report</h2>
          {contents}
        </section>
      )}
      <ul class="section-links">
        {otherSections.map(([name, { path, description }]) => (
          <li key={name}>
            <a href={path}>{name}</a> {description}
          </li>
        ))}
      </ul>
    </>
  );
}
