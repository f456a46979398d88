// The one script of every worker. The first call that a worker gets decides its role.

import { expose } from "comlink";
import { compute } from "./compute.ts";
import { display } from "./display.ts";
import { poolThread } from "./pool.ts";
import { fileStreamer } from "./streamer.ts";

const calls = { ...compute, ...poolThread, ...fileStreamer, ...display, answerOn };

export type WorkerCalls = typeof calls;

/** Lets another worker call this one. */
function answerOn(port: MessagePort): void {
  expose(calls, port);
}

expose(calls);
