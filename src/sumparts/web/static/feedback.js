// Telling the user that something is loading, has been done or has failed.

import { fill, h } from "./dom.js";
import { failure, loading } from "./widgets.js";

/**
 * Fill `place` with what `make` resolves to, or with why it failed, and then call `onShown`.
 * The text `waiting` is shown meanwhile. Only the latest call for a place counts; `make` gets a
 * function that tells whether its call still is the latest.
 */
export async function show(place, make, waiting, onShown) {
  const call = (place.latestCall = Symbol());
  place.ariaBusy = "true";
  if (waiting) fill(place, loading(waiting));
  let content;
  try {
    content = await make(() => place.latestCall === call);
  } catch (error) {
    content = failure(error, error.temporary && (() => show(place, make, waiting, onShown)));
  }
  if (place.latestCall !== call) return;
  place.ariaBusy = "false";
  fill(place, content);
  onShown?.();
}

/** An element that fills itself once `make` resolves. */
export function lazy(make, waiting = "Loading…") {
  const place = h("div");
  show(place, make, waiting);
  return place;
}

let toastTimer;
export function toast(text, kind = "") {
  const place = document.querySelector("#toast");
  fill(place, h(`div.${kind}`, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(place), kind ? 8000 : 2500);
}

/** An event handler that tells the user if it fails. */
export const toastingErrors = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    toast(error.message, "bad");
  }
};
