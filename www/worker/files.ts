// Reads the user's files for the core, which cannot wait for a promise.

import { STREAMED_BYTES, stream } from "./streamer.ts";

// The page is typed as a window, which lacks this.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const BATCH_BYTES = 8 << 20;
/** Follows each file of a batch, so that one that has grown on the disk cannot shift the next. */
const FILE_END = new TextEncoder().encode("\0end of an Ogive file\0");
const CHANGED = "The file has changed.";

/** Those of the current request, in the order in which the core goes through them. */
let smallFiles: File[] = [];
const batch = new Map<File, Uint8Array>();

/**
 * Each read is a round trip to another process, and the core opens a file several times. So during
 * `work` the small ones among `files` are read whole, and many at once.
 */
export function readingAhead<T>(files: File[], work: () => T): T {
  smallFiles = files.filter(({ size }) => size < STREAMED_BYTES);
  try {
    return work();
  } finally {
    smallFiles = [];
    batch.clear();
  }
}

/** Fills `room` from `position` on, as far as the file goes, and returns the number of bytes. */
export function readFile(file: File, position: number, room: Uint8Array): number {
  const into = room.subarray(0, Math.max(0, file.size - position));
  if (into.length === 0) return 0;
  if (!batch.has(file) && smallFiles.includes(file)) readBatchFrom(file);
  const end = position + into.length;
  const held = batch.get(file);
  if (held) into.set(held.subarray(position, end));
  else if (into.length < STREAMED_BYTES || !stream(file, position, into))
    into.set(bytesOf(file.slice(position, end)));
  return into.length;
}

function readBatchFrom(first: File): void {
  let total = 0;
  const files = smallFiles.slice(smallFiles.indexOf(first)).filter(({ size }) => {
    total += size;
    return total <= BATCH_BYTES;
  });
  batch.clear();
  try {
    let bytes = bytesOf(new Blob(files.flatMap((file) => [file, FILE_END])));
    for (const file of files) {
      if (FILE_END.some((byte, at) => bytes[file.size + at] !== byte)) throw new Error(CHANGED);
      batch.set(file, bytes.subarray(0, file.size));
      bytes = bytes.subarray(file.size + FILE_END.length);
    }
  } catch {
    // Read one by one, the file that is at fault gets the blame.
    smallFiles = [];
  }
}

function bytesOf(blob: Blob): Uint8Array {
  const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
  if (bytes.length !== blob.size) throw new Error(CHANGED);
  return bytes;
}
