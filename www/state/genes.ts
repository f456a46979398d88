// The genes that were kept, by id and by symbol.

import { computed } from "@preact/signals";
import { cellsOf } from "../engine/columns.ts";
import { prepared } from "./data.ts";

/** The ids, and then the symbols if the ids are something else. */
const columns = computed(
  () => (prepared.value.value?.genes.columns.map(cellsOf) ?? []) as string[][],
);

const symbols = computed(() => {
  const [ids = [], symbols = []] = columns.value;
  return new Map(symbols.map((symbol, row) => [ids[row], symbol]));
});

export function symbolOf(id: string): string | undefined {
  return symbols.value.get(id) || undefined;
}

export const geneCount = computed(() => columns.value[0]?.length ?? 0);

/** The first ids and symbols that start with these letters, in any case. */
export function namesStarting(letters: string, most: number): string[] {
  const start = letters.toLowerCase();
  const matches = columns.value.flat().filter((name) => name.toLowerCase().startsWith(start));
  return [...new Set(matches)].sort().slice(0, most);
}
