import { DropOverlay } from "../components/DropOverlay.tsx";
import { Status } from "../components/Status.tsx";
import { analysisNamed } from "../state/analyses.ts";
import { inputs } from "../state/data.ts";
import { DATA_SCREEN, LESSONS_SCREEN, SAVE_SCREEN, screen } from "../state/navigation.ts";
import { opening } from "../state/opening.ts";
import { awaited } from "../state/project.ts";
import { selection } from "../state/selection.ts";
import { AnalysisScreen } from "./analysis/AnalysisScreen.tsx";
import { DataScreen } from "./data/DataScreen.tsx";
import { Inspector } from "./Inspector.tsx";
import { LessonsScreen } from "./lessons/LessonsScreen.tsx";
import { AwaitedFiles } from "./Resume.tsx";
import { Sidebar } from "./Sidebar.tsx";
import { SaveScreen } from "./save/SaveScreen.tsx";
import { TopBar } from "./TopBar.tsx";
import { Welcome } from "./Welcome.tsx";

export function App() {
  const isEmpty = inputs.value.files.length === 0 && screen.value === DATA_SCREEN;
  const isLesson = screen.value === LESSONS_SCREEN;
  // Files can be dropped on any screen, so what they lead to shows on any.
  const arrivals = (
    <>
      <Status slot={opening} />
      {awaited.value && !isLesson && <AwaitedFiles waiting={awaited.value} />}
    </>
  );
  return (
    <>
      <TopBar />
      {isEmpty ? (
        <Welcome>{arrivals}</Welcome>
      ) : (
        <div class="workspace">
          {!isLesson && <Sidebar />}
          <main>
            {arrivals}
            {isLesson ? <LessonsScreen /> : <Screen />}
          </main>
          {selection.value && <Inspector selection={selection.value} />}
        </div>
      )}
      <DropOverlay />
    </>
  );
}

function Screen() {
  const analysis = analysisNamed(screen.value);
  if (analysis) return <AnalysisScreen key={screen.value} analysis={analysis} />;
  return screen.value === SAVE_SCREEN ? <SaveScreen /> : <DataScreen />;
}
