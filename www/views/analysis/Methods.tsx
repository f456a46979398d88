import { Download } from "../../components/Download.tsx";
import { counted } from "../../components/format.ts";
import { Unfold } from "../../components/Unfold.tsx";
import type { Result } from "../../state/analyses.ts";
import { started } from "../../state/services.ts";

export function Methods({ result, outdated }: { result: Result; outdated: boolean }) {
  const { report } = result;
  const { inputs, analysis, options } = result.recipe;
  const file = async () => new Blob([report.methods_file], { type: "text/markdown" });
  const script = async () => {
    const parts = await started().engine.ask(inputs, { kind: "r_bundle", analysis, options });
    return new Blob(parts, { type: "application/zip" });
  };
  return (
    <section class="card methods">
      <header>
        <h2>Methods, for your paper</h2>
        <Download name={`${analysis}-methods.md`} outdated={outdated} content={file}>
          Text
        </Download>
        {report.has_r_script && (
          <Download
            name={`${analysis}-r-script-with-data.zip`}
            outdated={outdated}
            content={script}
          >
            R script
          </Download>
        )}
      </header>
      {report.methods.map((paragraph) => (
        <p key={paragraph} class="prose">
          {paragraph}
        </p>
      ))}
      {report.references.length > 0 && (
        <Unfold label={counted(report.references.length, "reference")}>
          {() => (
            <ul class="references">
              {report.references.map((reference) => (
                <li key={reference}>{reference}</li>
              ))}
            </ul>
          )}
        </Unfold>
      )}
    </section>
  );
}
