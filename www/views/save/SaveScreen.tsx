// The ways to keep work and to pass it on.

import { useMemo } from "preact/hooks";
import { Download } from "../../components/Download.tsx";
import { counted, fileSize } from "../../components/format.ts";
import { Icon } from "../../components/Icon.tsx";
import { Status } from "../../components/Status.tsx";
import { PROJECT_ENDING, workspace } from "../../state/project.ts";
import { started } from "../../state/services.ts";
import { Slot } from "../../state/slot.ts";
import { erase, keep, kept } from "../../state/storage.ts";
import { ReportCard } from "./ReportCard.tsx";

export function SaveScreen() {
  return (
    <>
      <header class="screen-title">
        <h1>Save and share</h1>
      </header>
      <div class="columns">
        <ReportCard />
        <ProjectFile />
        <InThisBrowser />
        {!SINGLE_FILE && <OfflineCopy />}
      </div>
    </>
  );
}

function ProjectFile() {
  const { project, files } = workspace();
  const results = project.analyses.filter(({ run }) => run).length;
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  const file = (withData: boolean) => () => started().display.saveProject(workspace(withData));
  return (
    <section class="card">
      <h2>Project file</h2>
      <p class="prose">
        One file with every choice, option and seed behind your {counted(results, "result")}. Drop
        it on this page to get them again, or give it to <code>ogive run</code>.
      </p>
      <div class="actions">
        <Download prominent name={`project-with-data${PROJECT_ENDING}`} content={file(true)}>
          With the data
        </Download>
        <Download prominent name={`project-settings${PROJECT_ENDING}`} content={file(false)}>
          Settings only
        </Download>
      </div>
      <p class="help">
        With the data, it holds a copy of your {counted(files.length, "file")} ({fileSize(bytes)}),
        so guard it as you do them. Settings hold no measurements, but they do name files, columns
        and any samples that you excluded.
      </p>
    </section>
  );
}

function InThisBrowser() {
  const storing = useMemo(() => new Slot<void>(), []);
  return (
    <section class="card">
      <h2>In this browser</h2>
      <p class="prose" role="status">
        {kept.value
          ? "This browser is keeping a project with its data, until you erase it."
          : "This browser holds none of your data. Your settings outlive a reload, and go when the tab closes."}
      </p>
      <div class="actions">
        <button type="button" class="button" onClick={() => storing.fill(keep)}>
          {kept.value ? "Replace it with this one" : "Keep this project and its data"}
        </button>
        {kept.value && (
          <button type="button" class="button" onClick={() => storing.fill(erase)}>
            Erase it
          </button>
        )}
      </div>
      <Status slot={storing} />
      <p class="help">Anyone who can use this browser profile can open a kept project.</p>
    </section>
  );
}

function OfflineCopy() {
  return (
    <section class="card">
      <h2>Ogive itself</h2>
      <p class="prose">
        This page now works without a network, and stays at this version until you agree to an
        update. For a computer that is never online, the whole app is also one file that opens with
        a double click. It holds none of your data.
      </p>
      <div class="actions">
        <a class="button" href="ogive.html" download>
          <Icon name="drop" />
          ogive.html
        </a>
      </div>
    </section>
  );
}
