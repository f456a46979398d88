// `npm start`.

import "./build.ts";

await import("./serve.ts");
