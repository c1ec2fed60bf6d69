import { request, webhdfsUrl } from "/api.js";
import { html, size, table } from "/dom.js";

const MOST_BYTES = 256 * 1024;
const MOST_ROWS = 200;
const MOST_COLUMNS = 200;
const DELIMITERS = [",", ";", "\t", "|"];

// Spreadsheets save UTF-8, UTF-16 with a mark, or Windows-1252.
function decode(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: !marked }).decode(bytes, { stream: true });
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

// RFC 4180, with any line ending. Blank lines are skipped, and so is a last row that the limit on bytes has cut.
function parseRows(text, delimiter, isCut) {
  const field = new RegExp(`(?:"((?:[^"]|"")*)"|([^${delimiter}\\r\\n]*))([${delimiter}]|\\r\\n?|\\n|$)`, "y");
  const rows = [];
  let cells = [];
  while (rows.length <= MOST_ROWS) {
    const [, quoted, plain, end] = field.exec(text);
    cells.push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === delimiter) continue;
    if ((cells.length > 1 || cells[0]) && (end || !isCut || rows.length === 0)) rows.push(cells);
    if (!end) break;
    cells = [];
  }
  return rows;
}

// The delimiter that splits the most rows as it splits the first, and then the one that gives the most columns.
function bestRows(text, isCut) {
  const evenness = (rows) => (rows[0]?.length > 1 ? rows.filter((row) => row.length === rows[0].length).length : 0);
  return DELIMITERS.map((delimiter) => parseRows(text, delimiter, isCut)).sort(
    (a, b) => evenness(b) - evenness(a) || (b[0]?.length ?? 0) - (a[0]?.length ?? 0),
  )[0];
}

export async function previewOf(path, length) {
  const response = await request(webhdfsUrl(path, "OPEN", { length: MOST_BYTES }));
  const text = decode(new Uint8Array(await response.arrayBuffer()));
  const note = (words) => html("p", { class: "quiet" }, words);
  if (text.includes("\0")) return [note("This is not text, so there is no preview.")];
  const isCut = length > MOST_BYTES;
  if (!/\.(csv|tsv|psv)$|\/part-[^/.]*$/i.test(path)) {
    return [html("pre", {}, text), ...(isCut ? [note(`The first ${size(MOST_BYTES)} of ${size(length)}.`)] : [])];
  }
  const rows = bestRows(text, isCut);
  const shown = rows.slice(0, MOST_ROWS).map((cells) => cells.slice(0, MOST_COLUMNS));
  const width = Math.max(0, ...shown.map((cells) => cells.length));
  // Whether the first row is a heading cannot be known, so columns have the numbers that Pig gives them.
  const heads = Array.from({ length: width }, (_, index) => `$${index}`);
  const isPart = isCut || rows.length > MOST_ROWS || rows.some((cells) => cells.length > MOST_COLUMNS);
  return [table(heads, shown), ...(isPart ? [note(`The first ${shown.length} rows and ${width} columns.`)] : [])];
}
