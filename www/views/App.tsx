import { DropOverlay } from "../components/DropOverlay.tsx";
import { analysisNamed } from "../state/analyses.ts";
import { inputs } from "../state/data.ts";
import { DATA_SCREEN, screen } from "../state/navigation.ts";
import { selection } from "../state/selection.ts";
import { AnalysisScreen } from "./analysis/AnalysisScreen.tsx";
import { DataScreen } from "./data/DataScreen.tsx";
import { Inspector } from "./Inspector.tsx";
import { Sidebar } from "./Sidebar.tsx";
import { TopBar } from "./TopBar.tsx";
import { Welcome } from "./Welcome.tsx";

export function App() {
  return (
    <>
      <TopBar />
      {inputs.value.files.length === 0 && screen.value === DATA_SCREEN ? (
        <Welcome />
      ) : (
        <Workspace />
      )}
      <DropOverlay />
    </>
  );
}

function Workspace() {
  const analysis = analysisNamed(screen.value);
  return (
    <div class="workspace">
      <Sidebar />
      <main>
        {analysis ? <AnalysisScreen key={screen.value} analysis={analysis} /> : <DataScreen />}
      </main>
      {selection.value && <Inspector selection={selection.value} />}
    </div>
  );
}
