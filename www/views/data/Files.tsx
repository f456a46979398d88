import { fileSize } from "../../components/format.ts";
import { Icon, IconButton } from "../../components/Icon.tsx";
import { Unfold } from "../../components/Unfold.tsx";
import { decisions, inputs, reading, removeFile } from "../../state/data.ts";
import { Answer, Question } from "./Questions.tsx";

/** One file for each sample can mean hundreds. */
const SHOWN_AT_FIRST = 5;

export function Files() {
  const files = inputs.value.files.map(({ file }) => file);
  const list = (part: File[]) => (
    <ul class="files">
      {part.map((file) => (
        <FileRow key={file} file={file} />
      ))}
    </ul>
  );
  const more = files.slice(SHOWN_AT_FIRST);
  return (
    <section class="card">
      <h2>Files</h2>
      {list(files.slice(0, SHOWN_AT_FIRST))}
      {more.length > 0 && <Unfold label={`${more.length} more`}>{() => list(more)}</Unfold>}
    </section>
  );
}

function FileRow({ file }: { file: File }) {
  const summary = reading.value.value?.review.files.find(({ name }) => name === file.name);
  const own = decisions().filter(
    ({ subject, chosen }) => "file" in subject && subject.file === file.name && chosen !== null,
  );
  const role = own.find(({ key }) => key.startsWith("role:"));
  return (
    <li>
      <div class="file">
        <Icon name="file" />
        <strong>{file.name}</strong>
        <p class="help">
          {[fileSize(file.size), summary?.description].filter(Boolean).join(" · ")}
        </p>
        {role && <Answer decision={role} />}
        <IconButton
          icon="close"
          label={`Remove ${file.name}`}
          onClick={() => removeFile(file.name)}
        />
      </div>
      {own
        .filter((decision) => decision !== role)
        .map((decision) => (
          <Question key={decision.key} decision={decision} />
        ))}
    </li>
  );
}
