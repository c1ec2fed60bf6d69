import { byId } from "/dom.js";

export const encodePath = (path) => path.split("/").map(encodeURIComponent).join("/");

export function url(path, parameters = {}) {
  const user = byId("user").value.trim();
  return `${path}?${new URLSearchParams(user ? { ...parameters, "user.name": user } : parameters)}`;
}

export const webhdfsUrl = (path, op, parameters = {}) => url(`/webhdfs/v1${encodePath(path)}`, { op, ...parameters });

// Throws the server's message.
export async function request(target, options = {}) {
  const response = await fetch(target, options);
  if (response.ok) return response;
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw new Error(isJson ? (await response.json()).RemoteException.message : await response.text());
}

export const getJson = async (target) => (await request(target)).json();

export const change = (method, path, op, parameters, body) => request(webhdfsUrl(path, op, parameters), { method, body });
