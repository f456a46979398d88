// A lesson's option as a slider, a button that stays pressed, or a row of answers.

import type { OptionSpec } from "../../engine/types.ts";
import type { Lesson } from "../../state/lessons.ts";

export interface Range {
  min: number;
  max: number;
  decimals: number;
}

/** A slider for fractions has at least twenty steps, each a power of ten. */
export function rangeOf({ kind }: OptionSpec): Range | null {
  if (kind.type !== "number") return null;
  const [min, max] = [kind.min ?? 0, kind.max ?? 1];
  const decimals = kind.whole ? 0 : Math.max(Math.ceil(Math.log10(20 / (max - min))), 0);
  return { min, max, decimals };
}

export const controlId = (option: string) => `lesson-${option}`;

export function Control({ lesson, spec }: { lesson: Lesson; spec: OptionSpec }) {
  const { name, label, help, kind } = spec;
  const [id, value, range] = [controlId(name), lesson.settings.value[name], rangeOf(spec)];
  const helpText = (
    <p class="help" id={`${id}-help`}>
      {help}
    </p>
  );

  if (kind.type === "choice") {
    const none = String(spec.default);
    return (
      <fieldset class="control">
        <legend>{label}</legend>
        <div class="answers">
          {kind.choices
            .filter((choice) => choice.value !== none)
            .map((choice) => (
              <button
                key={choice.value}
                type="button"
                class="button"
                title={choice.help}
                aria-pressed={choice.value === value}
                onClick={() =>
                  lesson.change({ [name]: choice.value === value ? none : choice.value })
                }
              >
                {choice.label}
              </button>
            ))}
        </div>
        {helpText}
      </fieldset>
    );
  }

  return (
    <div class="control">
      {range ? (
        <>
          <div class="reading">
            <label for={id}>{label}</label>
            <strong aria-hidden="true">{Number(value).toFixed(range.decimals)}</strong>
          </div>
          <input
            id={id}
            type="range"
            min={range.min}
            max={range.max}
            step={1 / 10 ** range.decimals}
            value={Number(value)}
            aria-describedby={`${id}-help`}
            onInput={({ currentTarget }) => lesson.change({ [name]: currentTarget.valueAsNumber })}
          />
        </>
      ) : (
        <button
          type="button"
          class="button"
          aria-pressed={value === true}
          aria-describedby={`${id}-help`}
          onClick={() => lesson.change({ [name]: !value })}
        >
          {label}
        </button>
      )}
      {helpText}
    </div>
  );
}
