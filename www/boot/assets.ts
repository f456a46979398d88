// All that the page will ever fetch. Nothing can be loaded after the seal.

import fontUrl from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2";
import expressionUrl from "../../data/breast-gse3143/expression.csv.gz";
import samplesUrl from "../../data/breast-gse3143/samples.csv";
import moduleUrl from "../generated/ogive_bg.wasm";

export interface Assets {
  module: WebAssembly.Module;
  example: File[];
}

export async function fetchAssets(): Promise<Assets> {
  const [module, expression, samples] = await Promise.all([
    // Not compiled as a stream, which needs a media type that some hosts do not send.
    bytesAt(moduleUrl).then(WebAssembly.compile),
    bytesAt(expressionUrl),
    bytesAt(samplesUrl),
    bytesAt(fontUrl).then(useFont),
  ]);
  const example = [
    new File([expression], "breast-cancer-expression.csv.gz"),
    new File([samples], "breast-cancer-samples.csv"),
  ];
  return { module, example };
}

async function bytesAt(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded (${response.status}).`);
  return response.arrayBuffer();
}

function useFont(bytes: ArrayBuffer): void {
  document.fonts.add(new FontFace("Inter", bytes, { weight: "100 900" }));
}
