// Just enough of zip and xlsx to make and to read the files of tests.

import { crc32, inflateRawSync } from "node:zlib";

/** An entry's header ends with the length of its extra field, its name and that field. */
export function unzipped(archive, name) {
  const at = archive.indexOf(name);
  return inflateRawSync(archive.subarray(at + name.length + archive.readUInt16LE(at - 2)));
}

/** Little-endian numbers of four bytes each. */
const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

/** Stores text by name, uncompressed. */
function zipped(entries) {
  const [body, directory] = [[], []];
  for (const [name, text] of Object.entries(entries)) {
    const [path, bytes] = [Buffer.from(name), Buffer.from(text)];
    const shared = Buffer.concat([
      Buffer.from([20, 0]),
      words(0, 0, crc32(bytes), bytes.length, bytes.length, path.length),
    ]);
    const offset = Buffer.concat(body).length;
    const start = Buffer.from("PK\x01\x02\x14\x00");
    directory.push(Buffer.concat([start, shared, Buffer.alloc(10), words(offset), path]));
    body.push(Buffer.from("PK\x03\x04"), shared, path, bytes);
  }
  const [files, list] = [body, directory].map((parts) => Buffer.concat(parts));
  const end = words(0x06054b50, 0, directory.length * 0x10001, list.length, files.length);
  return Buffer.concat([files, list, end, Buffer.alloc(2)]);
}

/** One sheet. A date is a day number with a date's style, as Excel keeps it. */
export function workbook(rows) {
  const UNIX_EPOCH = 25569;
  const cell = (value) => {
    if (value === null) return "<c/>";
    if (value instanceof Date) return `<c s="1"><v>${value / 864e5 + UNIX_EPOCH}</v></c>`;
    if (typeof value === "number") return `<c><v>${value}</v></c>`;
    return `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  const data = rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("");
  const OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const link = (kind, target) =>
    `<Relationships><Relationship Id="r1" Type="${OFFICE}/${kind}" Target="${target}"/></Relationships>`;
  return zipped({
    "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
    "xl/workbook.xml": `<workbook xmlns:r="${OFFICE}"><sheets><sheet name="Patients" sheetId="1" r:id="r1"/></sheets></workbook>`,
    "xl/styles.xml": `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${data}</sheetData></worksheet>`,
  });
}
