// The current results as one file to read, print or send.

import { useSignal } from "@preact/signals";
import { Download } from "../../components/Download.tsx";
import { analyses } from "../../state/analyses.ts";
import { overview } from "../../state/data.ts";
import { filesOf, workspace } from "../../state/project.ts";
import { started } from "../../state/services.ts";

export function ReportCard() {
  const leftOut = useSignal<string[]>([]);
  const withSampleIds = useSignal(false);
  const results = analyses.value.flatMap(({ entry, result, outdated }) => {
    const { id, title } = entry.about;
    const report = result.value.value?.report;
    const isChosen = !outdated.value && !leftOut.value.includes(id);
    return report ? [{ id, title, report, isOutdated: outdated.value, isChosen }] : [];
  });
  const chosen = results.filter(({ isChosen }) => isChosen);

  function file() {
    // A result that is not outdated was run with the options that the project has now.
    const { project } = workspace();
    const runs = chosen.map(({ id, report }) => {
      const own = project.analyses.find(({ analysis }) => analysis === id)?.options;
      return { analysis: id, options: { ...project.shared, ...own }, report };
    });
    const files = filesOf(project).map(({ name }) => name);
    const samples = overview.value?.samples ?? null;
    return started().display.report(runs, samples, files, withSampleIds.value);
  }

  return (
    <section class="card">
      <h2>Report</h2>
      <p class="prose">
        One web page with the figures, the top of each table and the cited methods. It opens without
        Ogive or a network, and prints to PDF.
      </p>
      {results.length === 0 ? (
        <p class="muted">Run an analysis, and its result can go in here.</p>
      ) : (
        <fieldset class="checks" aria-label="Results in the report">
          {results.map(({ id, title, isOutdated, isChosen }) => (
            <label key={id} class="check">
              <input
                type="checkbox"
                checked={isChosen}
                disabled={isOutdated}
                onChange={({ currentTarget }) => {
                  const others = leftOut.value.filter((other) => other !== id);
                  leftOut.value = currentTarget.checked ? others : [...others, id];
                }}
              />
              {title}
              {isOutdated && <span class="muted">(outdated)</span>}
            </label>
          ))}
        </fieldset>
      )}
      {chosen.length > 0 && (
        <div class="actions">
          <Download prominent name="ogive-report.html" content={file}>
            Save the report
          </Download>
          <label class="check">
            <input
              type="checkbox"
              checked={withSampleIds.value}
              onChange={({ currentTarget }) => {
                withSampleIds.value = currentTarget.checked;
              }}
            />
            Include sample ids
          </label>
        </div>
      )}
      <p class="help">
        {withSampleIds.value
          ? "The report will name samples and hold their rows, so guard it as you do the data."
          : "Sample and patient ids are left out, with every table of single samples."}
      </p>
    </section>
  );
}
