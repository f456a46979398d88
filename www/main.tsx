import { render } from "preact";
import { start } from "./boot/start.ts";
import { scriptingInterface } from "./scripting.ts";
import { followLessonLinks, setLessonsApart } from "./state/lessons.ts";
import { stayingInLessons } from "./state/navigation.ts";
import { services, startFailure } from "./state/services.ts";
import { resume } from "./state/storage.ts";
import { App } from "./views/App.tsx";
import "./styles/index.css";

const ready = start().then((started) => {
  services.value = setLessonsApart(started);
  followLessonLinks();
  return stayingInLessons(resume);
});
ready.catch((error) => {
  startFailure.value = String(error);
});

Object.assign(window, { ogive: scriptingInterface(ready) });
render(<App />, document.body);
