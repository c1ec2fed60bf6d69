// Everything on the page is made here, from nodes and text. No string is ever parsed as markup.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.addEventListener("click", value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) node.append(child);
  return node;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const row = (cells, tag = "td") => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));

export const table = (heads, rows) =>
  html("table", {}, html("thead", {}, row(heads, "th")), html("tbody", {}, rows.map((cells) => row(cells))));

export const count = (number) => Math.round(number).toLocaleString("en");

export function size(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  const step = Math.floor(Math.log2(Math.max(bytes, 1)) / 10);
  const value = bytes / 1024 ** step;
  return `${value.toFixed(step > 0 && value < 100 ? 1 : 0)} ${units[step]}`;
}

// Swedish is the locale that writes 2027-01-31 14:05.
export const time = (millis) => new Date(millis).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
