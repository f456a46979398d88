// Earlier work that is waiting: a project without its files, or one that the browser has kept.

import { FilePicker } from "../components/FilePicker.tsx";
import { counted, fileSize } from "../components/format.ts";
import { Icon } from "../components/Icon.tsx";
import { acceptFiles } from "../state/opening.ts";
import { awaited, baseName, filesOf, reopen, type Workspace } from "../state/project.ts";
import { erase, kept } from "../state/storage.ts";

const FILES_SHOWN = 8;

export function AwaitedFiles({ waiting }: { waiting: Workspace<File | undefined> }) {
  const missing = filesOf(waiting.project).filter((_, position) => !waiting.files[position]);
  return (
    <section class="card resume">
      <h2>
        Your settings are here. Add {missing.length === 1 ? "this file" : "these files"} to go on
      </h2>
      <ul>
        {missing.slice(0, FILES_SHOWN).map((file) => (
          <li key={file}>
            <Icon name="file" />
            {baseName(file)} <span class="muted">{fileSize(file.size)}</span>
          </li>
        ))}
        {missing.length > FILES_SHOWN && (
          <li>and {counted(missing.length - FILES_SHOWN, "more file")}</li>
        )}
      </ul>
      <div class="actions">
        <FilePicker multiple onPick={acceptFiles} class="button primary">
          Add files
        </FilePicker>
        {waiting.files.some(Boolean) && (
          <button type="button" class="button" onClick={() => reopen(waiting)}>
            Go on without {missing.length === 1 ? "it" : "them"}
          </button>
        )}
        <button
          type="button"
          class="button"
          onClick={() => {
            awaited.value = null;
          }}
        >
          Discard the settings
        </button>
      </div>
    </section>
  );
}

export function KeptProject() {
  const saved = kept.value;
  if (!saved) return null;
  const [first, ...others] = saved.files;
  return (
    <section class="card resume">
      <h2>This browser is keeping a project, with its data</h2>
      <p class="muted">
        {first?.name}
        {others.length > 0 && ` and ${counted(others.length, "more file")}`}
      </p>
      <div class="actions">
        <button type="button" class="button primary" onClick={() => reopen(saved)}>
          Open it
        </button>
        <button type="button" class="button" onClick={erase}>
          Erase it
        </button>
      </div>
    </section>
  );
}
