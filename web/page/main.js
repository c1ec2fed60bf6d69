import { getJson, webhdfsUrl } from "/api.js";
import { connectFileControls, showFiles } from "/browser.js";
import { byId } from "/dom.js";
import { showOverview } from "/overview.js";

const REFRESH_MILLIS = 2000;

async function refreshForEver() {
  if (!document.hidden) await showOverview();
  setTimeout(refreshForEver, REFRESH_MILLIS);
}

// With the field empty, the server decides who is calling.
async function showDefaultUser() {
  const { Path } = await getJson(webhdfsUrl("/", "GETHOMEDIRECTORY"));
  byId("user").placeholder = Path.slice(Path.lastIndexOf("/") + 1);
}

byId("user").onchange = showFiles;
connectFileControls();
refreshForEver();
showFiles();
showDefaultUser();
