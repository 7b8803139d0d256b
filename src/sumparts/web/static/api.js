// Calls to the JSON API.

import { h } from "./dom.js";
import { queryString } from "./routes.js";

// As in limits.py.
const MOST_BYTES = 10_000_000;

/** A failure throws an Error with the server's message; it is `temporary` if a retry may help. */
async function call(method, path, { query = {}, body } = {}) {
  const headers = {};
  const key = sessionStorage.getItem("key");
  if (key) headers.Authorization = `Bearer ${encodeURIComponent(key)}`;
  if (body instanceof File) {
    // A browser that is refused in mid-upload reports a broken connection, and not the reason.
    if (body.size > MOST_BYTES) {
      throw new Error(`${body.name} is larger than ${MOST_BYTES / 1e6} MB; use the command line`);
    }
    query = { ...query, file: body.name };
  } else if (body) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(`/api/${path}?${queryString(query)}`, {
    method,
    headers,
    body,
  }).catch(() => {
    const error = new Error("The server does not answer. Is sumparts serve still running?");
    throw Object.assign(error, { temporary: true });
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const error = new Error(
    detail ?? `The server failed (${response.status}); its terminal says why.`,
  );
  throw Object.assign(error, { status: response.status, temporary: response.status >= 500 });
}

export async function send(method, path, body, query) {
  const response = await call(method, path, { body, query });
  return response.status === 204 ? null : response.json();
}

export const get = (path, query) => send("GET", path, undefined, query);

export async function fetchFile(path, query, body) {
  const response = await call(body ? "POST" : "GET", path, { query, body });
  return {
    name: decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]),
    notes: JSON.parse(response.headers.get("Sumparts-Notes") ?? "[]"),
    blob: await response.blob(),
  };
}

export function save({ name, blob }) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const download = async (path, query) => save(await fetchFile(path, query));
