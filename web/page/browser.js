import { change, encodePath, getJson, webhdfsUrl } from "/api.js";
import { byId, html, row, size, table, time } from "/dom.js";
import { previewOf } from "/preview.js";

const HEADS = ["Name", "Size", "Permissions", "Owner", "Group", "Replicas", "Modified", ""];

let directory = "/";
let lastName = "";
let visits = 0; // An answer to an earlier visit is dropped.

const join = (parent, name) => (name ? `${parent === "/" ? "" : parent}/${name}` : parent);
const link = (path, words) => html("a", { href: `#${encodePath(path)}` }, words);

function notify(words, color = "quiet") {
  Object.assign(byId("notice"), { textContent: words, className: color, hidden: !words });
}

function modeOf({ type, permission, aclBit }) {
  const bits = parseInt(permission, 8);
  const letters = [..."rwxrwxrwx"].map((letter, index) => (bits & (0o400 >> index) ? letter : "-"));
  if (bits & 0o1000) letters[8] = bits & 1 ? "t" : "T";
  return { DIRECTORY: "d", SYMLINK: "l", FILE: "-" }[type] + letters.join("") + (aclBit ? "+" : "");
}

// Runs a change, shows its result, and says how it went.
async function act(work) {
  const [words, color] = await work().then(
    (done) => [done, "good"],
    (error) => [error.message, "bad"],
  );
  if (!words) return;
  await showFiles();
  notify(words, color);
}

async function remove(path) {
  const { trashInterval } = (await getJson(webhdfsUrl("/", "GETSERVERDEFAULTS"))).FsServerDefaults;
  const trash = (await getJson(webhdfsUrl("/", "GETTRASHROOT"))).Path;
  const isFinal = trashInterval === 0 || `${path}/`.startsWith(`${trash}/`);
  if (!confirm(isFinal ? `Delete ${path} for good?` : `Move ${path} to the trash?`)) return "";
  const response = await change("DELETE", path, "DELETE", { recursive: true, skiptrash: isFinal });
  if (!(await response.json()).boolean) throw new Error(`${path} was not there.`);
  return isFinal ? `Deleted ${path}.` : `Moved ${path} to ${trash}.`;
}

// As the shell does, it writes under another name first, so that a part never passes for the file.
async function upload(files) {
  const parent = directory;
  let uploaded = 0;
  for (const file of files) {
    const path = join(parent, file.name);
    const exists = (await fetch(webhdfsUrl(path, "GETFILESTATUS"))).ok;
    if (exists && !confirm(`Replace ${path}?`)) continue;
    notify(`Uploading ${file.name} (${size(file.size)})`);
    const partial = join(parent, `${Date.now()}-${crypto.getRandomValues(new Uint32Array(1))}._COPYING_`);
    try {
      await change("PUT", partial, "CREATE", { data: true }, file);
      await change("PUT", partial, "RENAME", { destination: path, renameoptions: exists ? "OVERWRITE" : "NONE" });
    } catch (error) {
      await change("DELETE", partial, "DELETE").catch(() => {});
      throw new Error(`${file.name} was not uploaded: ${error.message}`);
    }
    uploaded += 1;
  }
  return `Uploaded ${uploaded} of ${files.length}.`;
}

async function makeDirectory() {
  const name = prompt("The new directory's name");
  if (!name) return "";
  // The browser would fold these away, and the request would be for another path.
  if (name.split("/").some((part) => part === "." || part === "..")) throw new Error(`${name} is not a valid name.`);
  await change("PUT", join(directory, name), "MKDIRS");
  return `Made ${join(directory, name)}.`;
}

function cellsOf(path, status) {
  const isFile = status.type === "FILE";
  const name = path.slice(path.lastIndexOf("/") + 1) + (status.type === "DIRECTORY" ? "/" : "");
  const download = html("a", { href: webhdfsUrl(path, "OPEN") }, "Download");
  const deletion = html("button", { onclick: () => act(() => remove(path)) }, "Delete");
  return [
    link(path, status.symlink ? `${name} -> ${status.symlink}` : name),
    isFile ? size(status.length) : "",
    modeOf(status),
    status.owner,
    status.group,
    isFile ? String(status.replication) : "",
    time(status.modificationTime),
    html("span", {}, isFile ? download : "", deletion),
  ];
}

async function showNextPage(visit) {
  const { DirectoryListing } = await getJson(webhdfsUrl(directory, "LISTSTATUS_BATCH", { startAfter: lastName }));
  if (visit !== visits) return;
  for (const status of DirectoryListing.partialListing.FileStatuses.FileStatus) {
    lastName = status.pathSuffix;
    byId("entries").querySelector("tbody").append(row(cellsOf(join(directory, lastName), status)));
  }
  byId("more").hidden = DirectoryListing.remainingEntries === 0;
}

async function showPath(path, visit) {
  const names = path.split("/").filter(Boolean);
  const crumbs = names.map((name, index) => link(`/${names.slice(0, index + 1).join("/")}`, name));
  byId("crumbs").replaceChildren(link("/", "/"), ...crumbs.flatMap((crumb, index) => (index ? ["/", crumb] : [crumb])));
  const { FileStatus } = await getJson(webhdfsUrl(path, "GETFILESTATUS"));
  if (visit !== visits) return;
  const isDirectory = FileStatus.type === "DIRECTORY";
  directory = isDirectory ? path : `/${names.slice(0, -1).join("/")}`;
  lastName = "";
  byId("entries").replaceChildren(table(HEADS, isDirectory ? [] : [cellsOf(path, FileStatus)]));
  byId("upload").disabled = byId("new-directory").disabled = false;
  if (isDirectory) return showNextPage(visit);
  const preview = await previewOf(path, FileStatus.length);
  if (visit === visits) byId("preview").replaceChildren(...preview);
}

// Another site can link to any fragment, and dots in it could lead a request out of WebHDFS.
function pathInAddress() {
  const names = location.hash.startsWith("#/") ? decodeURIComponent(location.hash.slice(1)).split("/") : [];
  return `/${names.filter((name) => name && name !== "." && name !== "..").join("/")}`;
}

export async function showFiles() {
  const visit = ++visits;
  notify("");
  byId("entries").replaceChildren();
  byId("preview").replaceChildren();
  byId("more").hidden = byId("upload").disabled = byId("new-directory").disabled = true;
  try {
    await showPath(pathInAddress(), visit);
  } catch (error) {
    if (visit === visits) notify(error.message, "bad");
  }
}

export function connectFileControls() {
  byId("upload").onclick = () => byId("chosen-files").click();
  byId("chosen-files").onchange = ({ target }) => {
    const files = [...target.files];
    target.value = "";
    act(() => upload(files));
  };
  byId("new-directory").onclick = () => act(makeDirectory);
  byId("more").onclick = () => {
    byId("more").hidden = true;
    showNextPage(visits).catch((error) => notify(error.message, "bad"));
  };
  addEventListener("hashchange", showFiles);
}
