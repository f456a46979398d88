import { render } from "preact";
import { rehearse } from "./boot/rehearsal.ts";
import { start } from "./boot/start.ts";
import { scriptingInterface } from "./scripting.ts";
import { inputs } from "./state/data.ts";
import { followLessonLinks, setLessonsApart } from "./state/lessons.ts";
import { lessonAddress, stayingInLessons } from "./state/navigation.ts";
import { services, started, startFailure } from "./state/services.ts";
import { resume } from "./state/storage.ts";
import { App } from "./views/App.tsx";
import "./styles/index.css";

const ready = start().then((running) => {
  services.value = setLessonsApart(running);
  followLessonLinks();
  return stayingInLessons(resume);
});
ready.catch((error) => {
  startFailure.value = String(error);
});

// The page takes files at once. A script waits, so that its calls have the cores to themselves.
const rehearsed = ready.then(() =>
  rehearse(started().engine, () => inputs.value.files.length === 0 && !lessonAddress.value),
);

Object.assign(window, { ogive: scriptingInterface(rehearsed) });
render(<App />, document.body);
