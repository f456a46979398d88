// What the build provides (scripts/site.ts).

/** True in `ogive.html`, the whole app as one file. */
declare const SINGLE_FILE: boolean;

declare module "*.txt" {
  const text: string;
  export default text;
}

declare module "*.wasm" {
  const url: string;
  export default url;
}

declare module "*.woff2" {
  const url: string;
  export default url;
}

declare module "*.bin" {
  const url: string;
  export default url;
}

declare module "*.gz" {
  const url: string;
  export default url;
}

declare module "*.csv" {
  const url: string;
  export default url;
}

declare module "*.css";
