import { useEffect } from "preact/hooks";
import { Banner } from "../../components/Notices.tsx";
import { Tiles } from "../../components/Tiles.tsx";
import { tilesOf } from "../../engine/reports.ts";
import type { Lesson } from "../../state/lessons.ts";
import { Control } from "./Control.tsx";
import { LiveFigure } from "./LiveFigure.tsx";
import { Sharing } from "./Sharing.tsx";

/** Safari refuses a page that changes its address more than ten times a second. */
const ADDRESS_MS = 150;

export function LessonView({ lesson }: { lesson: Lesson }) {
  const { about, options } = lesson.entry;
  const [toDo, toNotice] = about.explanation.split("\n");
  const report = lesson.result.value?.report;

  const { address } = lesson;
  useEffect(() => {
    const timer = setTimeout(() => history.replaceState(null, "", `#${address}`), ADDRESS_MS);
    return () => clearTimeout(timer);
  }, [address]);

  return (
    <div class="lesson" data-busy={lesson.isBusy}>
      <header>
        <h1>{about.question}</h1>
        <Sharing lesson={lesson} />
      </header>
      <section class="card lesson-controls" aria-label="Controls">
        <div class="lesson-text">
          <h2 class="eyebrow">Try</h2>
          <p>{toDo}</p>
        </div>
        <div class="lesson-inputs">
          {options.map((spec) => (
            <Control key={spec.name} lesson={lesson} spec={spec} />
          ))}
        </div>
        <div class="lesson-text">
          <h2 class="eyebrow">Notice</h2>
          <p>{toNotice}</p>
        </div>
      </section>
      <section class="card lesson-stage" aria-label="Result">
        <h2 class="eyebrow">
          Simulated data
          <span class="spinner" />
        </h2>
        {lesson.failure.value && <Banner tone="problem">{lesson.failure.value}</Banner>}
        <p class="headline" role="status">
          {report?.headline}
        </p>
        {report && (
          <>
            <div class="lesson-figures">
              {report.figures.map(({ figure }) => (
                <LiveFigure key={figure.name} lesson={lesson} figure={figure} />
              ))}
            </div>
            <Tiles tiles={tilesOf(report)} />
            <details class="unfold">
              <summary>How this was simulated</summary>
              <p class="prose muted">{report.methods.join(" ")}</p>
            </details>
          </>
        )}
      </section>
    </div>
  );
}
