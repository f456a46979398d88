// A form for any list of options that the core declares.

import { useId } from "preact/hooks";
import type { Options } from "../engine/client.ts";
import type { OptionSpec } from "../engine/types.ts";
import { overview, withOption } from "../state/data.ts";
import { pickable } from "../state/pickable.ts";
import { Icon } from "./Icon.tsx";
import { OptionInput } from "./OptionInput.tsx";
import { Unfold } from "./Unfold.tsx";

interface Props {
  specs: OptionSpec[];
  /** Only those that differ from the default. */
  options: Options;
  /** Defaults that replace the declared ones. */
  inherited?: Options;
  /** What the options that were left to the data turned out to be. */
  guesses?: Options;
  onChange: (options: Options) => void;
}

export function OptionForm(props: Props) {
  const fields = (specs: OptionSpec[]) => (
    <div class="fields">
      {specs.map((spec) => (
        <Field key={spec.name} {...props} spec={spec} />
      ))}
    </div>
  );
  const specs = props.specs.filter((spec) => spec.name in props.options || !isMoot(spec, props));
  const usual = specs.filter(({ advanced }) => !advanced);
  const rare = specs.filter(({ advanced }) => advanced);
  return (
    <div class="option-form">
      {usual.length > 0 && fields(usual)}
      {rare.length > 0 && (
        <Unfold label="More options" open={rare.some(({ name }) => name in props.options)}>
          {() => fields(rare)}
        </Unfold>
      )}
    </div>
  );
}

/** A reason needs an exclusion, and an option among a column's values needs values to choose from. */
function isMoot(spec: OptionSpec, { guesses, inherited, options }: Props): boolean {
  if (spec.name === "exclusion_reason") return !("exclude" in options);
  const values =
    spec.levels_of && pickable(spec, { ...guesses, ...inherited, ...options }, overview.value);
  return !!values && values.length < (spec.name === "compare" ? 3 : 1);
}

function Field({
  spec,
  specs,
  options,
  inherited = {},
  guesses = {},
  onChange,
}: Props & { spec: OptionSpec }) {
  const id = useId();
  const fallback = inherited[spec.name] ?? spec.default;
  const value = options[spec.name] ?? fallback;
  const choice =
    spec.kind.type === "choice" ? spec.kind.choices.find((c) => c.value === value) : null;

  function change(next: unknown) {
    // Values of one column mean nothing in another.
    const dependents = specs.filter(({ levels_of }) => levels_of === spec.name);
    const others = dependents.reduce((rest, { name }) => withOption(rest, name, null), options);
    onChange(withOption(others, spec.name, next === fallback ? null : next));
  }

  return (
    <div class="field">
      <label for={id}>
        {spec.label}
        <Icon name="info" />
      </label>
      <OptionInput
        id={id}
        spec={spec}
        value={value}
        guess={guesses[spec.name]}
        pickable={pickable(spec, { ...guesses, ...inherited, ...options }, overview.value)}
        onChange={change}
      />
      <p id={`${id}-help`} class="help">
        {choice?.help || spec.help}
      </p>
    </div>
  );
}
