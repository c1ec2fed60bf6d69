import { encodePath, getJson, url } from "/api.js";
import { drawChart } from "/chart.js";
import { byId, count, html, size, table, time } from "/dom.js";

const RISKS = [
  ["missing_blocks", "bad", "missing, with no good replica"],
  ["corrupt_blocks", "warning", "with a damaged replica"],
  ["under_replicated_blocks", "warning", "with fewer replicas than their files ask for"],
  ["last_copy_blocks", "warning", "of those with one replica left"],
];

function showHealth(color, words) {
  byId("health").className = `badge ${color}`;
  byId("health").textContent = words;
}

function healthOf({ metrics, obstacle }) {
  if (metrics.missing_blocks) return ["bad", "Blocks are missing"];
  if (obstacle) return ["bad", obstacle];
  if (metrics.dead_datanodes || metrics.stale_datanodes) return ["warning", "A DataNode does not answer"];
  if (metrics.failed_folders) return ["warning", "A data folder has failed"];
  if (metrics.corrupt_blocks) return ["warning", "Replicas are damaged"];
  // A cluster with fewer DataNodes than dfs.replication is always under-replicated, so that alone is no alarm.
  return ["good", "Healthy"];
}

function showTiles(metrics) {
  const tiles = [
    ["Used", size(metrics.used_bytes)],
    [`Free of ${size(metrics.capacity_bytes)}`, size(metrics.remaining_bytes)],
    ["Files and directories", count(metrics.files_and_directories)],
    ["Blocks", count(metrics.blocks)],
    ["Under-replicated", count(metrics.under_replicated_blocks)],
    ["Live DataNodes", `${metrics.live_datanodes} of ${metrics.live_datanodes + metrics.dead_datanodes}`],
  ];
  byId("tiles").replaceChildren(
    ...tiles.map(([label, value]) => html("div", {}, html("span", { class: "quiet" }, label), html("strong", {}, value))),
  );
}

function showCharts(history) {
  const traffic = [
    { field: "read", label: "read", color: "second" },
    { field: "written", label: "written", color: "first" },
  ];
  drawChart(byId("capacity"), "Capacity", history, [{ field: "used", label: "used", color: "first" }], size);
  drawChart(byId("throughput"), "Data", history, traffic, (value) => `${size(value)}/s`);
  const calls = [{ field: "calls", label: "", color: "second" }];
  drawChart(byId("calls"), "NameNode calls", history, calls, (value) => `${count(value)}/s`);
}

function stateOf(node) {
  if (!node.isLive) return ["bad", "Dead"];
  if (node.isStale) return ["warning", "Not answering"];
  return node.failedFolders ? ["warning", `${node.service}, ${node.failedFolders} failed folders`] : ["good", node.service];
}

function showDataNodes(nodes) {
  const rows = nodes.map((node) => {
    const [color, words] = stateOf(node);
    const disk = html("meter", { max: node.capacity, value: node.capacity - node.remaining, "aria-label": "Disk" });
    const heard = node.secondsSinceContact < 0 ? "never" : `${count(node.secondsSinceContact)} s ago`;
    const state = html("span", { class: color }, words);
    return [node.name, state, node.rack, count(node.blocks), size(node.used), size(node.remaining), disk, heard];
  });
  const heads = ["Address", "State", "Rack", "Blocks", "Used", "Free", "Disk", "Heard"];
  byId("datanodes").replaceChildren(table(heads, rows));
}

async function missingFileItems() {
  try {
    const { count: total, files } = await getJson(url("/missing-files"));
    const items = files.map((path) => html("li", {}, html("a", { href: `#${encodePath(path)}` }, path)));
    return total > files.length ? [...items, html("li", {}, `${count(total - files.length)} more files`)] : items;
  } catch (error) {
    return [html("li", { class: "quiet" }, error.message)];
  }
}

// Naming the files costs the NameNode a walk, so it is asked only when the answer may have changed.
let filesShownFor = "";

async function showRisks(metrics) {
  const present = RISKS.filter(([name]) => metrics[name]);
  byId("risks").hidden = present.length === 0;
  byId("risk-counts").replaceChildren(
    ...present.map(([name, color, words]) => html("li", { class: color }, `${count(metrics[name])} ${words}`)),
  );
  const question = `${metrics.missing_blocks} ${byId("user").value}`;
  if (question === filesShownFor) return;
  filesShownFor = question;
  byId("missing-files").replaceChildren(...(metrics.missing_blocks ? await missingFileItems() : []));
}

export async function showOverview() {
  const overview = await getJson("/overview").catch(() => null);
  if (!overview) return showHealth("bad", "The NameNode does not answer");
  showHealth(...healthOf(overview));
  byId("about").textContent = `Version ${overview.version}, up since ${time(overview.started)}`;
  byId("about").title = overview.clusterId;
  showTiles(overview.metrics);
  showCharts(overview.history);
  showDataNodes(overview.datanodes);
  await showRisks(overview.metrics);
}
