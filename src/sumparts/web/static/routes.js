// The addresses of pages, which follow the # so that the server needs to know none.

export function route(path, values = {}) {
  const query = queryString(values);
  return `#/${path}${query && "?"}${query}`;
}

/** A list repeats its name, and an empty value is left out. */
export function queryString(values) {
  const pairs = Object.entries(values).flatMap(([key, value]) =>
    [value].flat().map((v) => [key, v]),
  );
  return new URLSearchParams(pairs.filter(([, value]) => value || value === 0)).toString();
}
