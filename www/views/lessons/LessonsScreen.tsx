import { Icon } from "../../components/Icon.tsx";
import { Banner } from "../../components/Notices.tsx";
import { inputs } from "../../state/data.ts";
import { currentLesson, lessons, linkProblem, openLesson } from "../../state/lessons.ts";
import { DATA_SCREEN, goTo, LESSONS_SCREEN } from "../../state/navigation.ts";
import { services, startFailure } from "../../state/services.ts";
import { LessonView } from "./LessonView.tsx";

export function LessonsScreen() {
  const current = currentLesson.value;
  return (
    <div class="lessons">
      <nav class="lesson-tabs" aria-label="Lessons">
        <button type="button" class="back" onClick={() => goTo(DATA_SCREEN)}>
          <Icon name="arrow" />
          {inputs.value.files.length > 0 ? "Your data" : "Start"}
        </button>
        <button
          type="button"
          aria-current={current ? undefined : "page"}
          onClick={() => goTo(LESSONS_SCREEN)}
        >
          All lessons
        </button>
        {current &&
          lessons.value.map((lesson) => (
            <button
              key={lesson.name}
              type="button"
              aria-current={lesson === current ? "page" : undefined}
              onClick={() => openLesson(lesson)}
            >
              {lesson.entry.about.title}
            </button>
          ))}
      </nav>
      {startFailure.value && (
        <Banner tone="problem">Ogive could not start. ({startFailure.value})</Banner>
      )}
      {linkProblem.value && <Banner tone="warning">{linkProblem.value}</Banner>}
      {current ? <LessonView key={current.name} lesson={current} /> : <Overview />}
    </div>
  );
}

function Overview() {
  return (
    <div class="lesson-overview">
      <h1>Lessons</h1>
      <p class="muted">
        Each is a simulation in which the truth is known, computed live by the code that analyses
        real data. A link carries a lesson's settings and seed, so a whole class sees the same
        numbers.
      </p>
      {!services.value && !startFailure.value && <p role="status">Starting…</p>}
      <LessonCards />
    </div>
  );
}

export function LessonCards() {
  return (
    <div class="lesson-cards">
      {lessons.value.map((lesson, index) => (
        <button key={lesson.name} type="button" class="card" onClick={() => openLesson(lesson)}>
          <span class="eyebrow">
            {index + 1} · {lesson.entry.about.title}
          </span>
          {lesson.entry.about.question}
        </button>
      ))}
    </div>
  );
}
