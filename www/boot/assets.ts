// All that the page will ever fetch. Nothing can be loaded after the seal.

import fontUrl from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2";
import libraryUrl from "../../data/library/library.bin";
import moduleUrl from "../generated/ogive_bg.wasm";
import type { Core } from "../worker/protocol.ts";
import { EXAMPLES, type Example } from "./examples.ts";
import { fetchKept } from "./offline.ts";

interface Assets extends Core {
  examples: Example[];
}

export async function fetchAssets(): Promise<Assets> {
  const [module, library, examples] = await Promise.all([
    // Not compiled as a stream, which needs a media type that some hosts do not send.
    bytesAt(moduleUrl).then(WebAssembly.compile),
    bytesAt(libraryUrl),
    Promise.all(EXAMPLES.map(fetchExample)),
    bytesAt(fontUrl).then(useFont),
  ]);
  return { module, library, examples };
}

async function fetchExample(example: Example<string>): Promise<Example> {
  const file = async (url: string, name: string) =>
    new File([await bytesAt(url)], `${example.id}-${name}`);
  const [expression, samples] = await Promise.all([
    file(example.expression, "expression.csv.gz"),
    file(example.samples, "samples.csv"),
  ]);
  return { ...example, expression, samples };
}

async function bytesAt(url: string): Promise<ArrayBuffer> {
  return (await fetchKept(url)).arrayBuffer();
}

function useFont(bytes: ArrayBuffer): void {
  document.fonts.add(new FontFace("Inter", bytes, { weight: "100 900" }));
}
