import type { ComponentChildren } from "preact";
import { EXAMPLES } from "../boot/examples.ts";
import { FilePicker } from "../components/FilePicker.tsx";
import { Icon } from "../components/Icon.tsx";
import { Banner } from "../components/Notices.tsx";
import { goTo, LESSONS_SCREEN, openExample, openWithExample } from "../state/navigation.ts";
import { acceptFiles } from "../state/opening.ts";
import { services, startFailure } from "../state/services.ts";
import { AnalysisCards } from "./AnalysisCards.tsx";
import { LessonCards } from "./lessons/LessonsScreen.tsx";
import { KeptProject } from "./Resume.tsx";

export function Welcome({ children }: { children: ComponentChildren }) {
  const ready = services.value;
  return (
    <main class="welcome">
      <h1>Gene-expression statistics that do not assume a bell curve</h1>
      <p class="lead">
        Drop a cohort and ask your question. Everything is computed in this browser tab: there is
        nothing to install, and nothing is uploaded.
      </p>
      {startFailure.value && (
        <Banner tone="problem">
          Ogive could not start. It needs a current Chrome, Edge, Firefox or Safari. (
          {startFailure.value})
        </Banner>
      )}
      {children}
      <KeptProject />

      <div class="starts">
        <section class="drop-zone">
          <Icon name="drop" />
          <h2>Drop an expression matrix and its sample sheet</h2>
          <p class="muted">
            CSV, TSV, Excel or GCT, gzipped or not, and files as they come from GEO, TCGA,
            featureCounts, HTSeq or STAR. A saved project opens here too.
          </p>
          <FilePicker multiple onPick={acceptFiles} class="button primary">
            {ready ? "Choose files" : "Starting…"}
          </FilePicker>
        </section>
        <section class="card examples">
          <h2 class="eyebrow">Or open an example</h2>
          {EXAMPLES.map(({ id, title, description }, index) => {
            const example = ready?.examples[index];
            return (
              <button
                key={id}
                type="button"
                disabled={!example}
                onClick={() => example && openExample(example)}
              >
                {title}
                <span class="help">{description}</span>
              </button>
            );
          })}
          <button type="button" disabled={!ready} onClick={() => goTo(LESSONS_SCREEN)}>
            Live lessons
            <span class="help">Move a slider and watch a method work, or fail.</span>
          </button>
        </section>
      </div>

      <p class="promise">
        <Icon name="lock" />
        <span>
          <strong>Your files stay on this computer.</strong> Once loaded, the page tells the browser
          to refuse its network requests, and only then accepts files. It keeps none of them after
          you close the tab, unless you ask it to.
        </span>
      </p>

      {ready && (
        <>
          <h2 class="section-title">Try a question on an example</h2>
          <AnalysisCards onOpen={openWithExample} />
          <h2 class="section-title">Or take a live lesson</h2>
          <LessonCards />
          <footer class="muted">
            Ogive {ready.catalog.version}. Free software under the MIT licence.
          </footer>
        </>
      )}
    </main>
  );
}
