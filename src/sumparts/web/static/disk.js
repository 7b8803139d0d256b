// The Poincaré disk, drawn in SVG.

import { h } from "./dom.js";
import { counted } from "./format.js";
import { empty, note } from "./widgets.js";

const RADIUS = 185;
const EDGE = { x: 230, y: 200 };
const LETTER_WIDTH = 7;
const LINE_HEIGHT = 14;

export function diskPanel({ source, pairs, points, edges }) {
  if (!points.length) {
    return empty(
      "Nothing to place",
      "The model knows no hypernym for this phrase or for its words.",
    );
  }
  const placed = points.map((point) => ({ ...point, x: point.x * RADIUS, y: point.y * RADIUS }));
  const roles = new Set(points.map(({ role }) => role));
  const description = edges.map(
    ([low, high]) => `${points[low].text} is a kind of ${points[high].text}`,
  );
  return [
    h(
      "svg.disk",
      {
        viewBox: `${-EDGE.x} ${-EDGE.y} ${2 * EDGE.x} ${2 * EDGE.y}`,
        role: "img",
        "aria-label": description.join("; "),
      },
      h("circle.rim", { r: RADIUS }),
      // Rings at hyperbolic distances 1, 2 and 3 from the centre.
      [1, 2, 3].map((distance) => h("circle.ring", { r: RADIUS * Math.tanh(distance / 2) })),
      edges.map(([low, high]) =>
        h(`path.edge.${placed[low].role}`, { d: geodesic(placed[low], placed[high]) }),
      ),
      placed.map(({ x, y, role }) =>
        h(`circle.point.${role}`, { cx: x, cy: y, r: role === "hypernym" ? 3 : 5.5 }),
      ),
      labels(placed),
    ),
    h(
      "p.legend",
      ["phrase", "modifier", "head", "hypernym"]
        .filter((role) => roles.has(role))
        .map((role) => h(`span.${role}`, role)),
    ),
    note(
      "Each arc leads to a hypernym; general terms lie nearer the centre. ",
      !roles.has("phrase") && "The phrase itself has no known hypernym, and so no place. ",
      source === "model"
        ? "The points come from the model's own ball. "
        : `The model stores no points for these terms, so a ball was trained just now on the ` +
            `${counted(pairs, "hypernym pair")} around them; it plays no part in the score. `,
      "Each point keeps its norm, and takes its direction from the first two principal axes.",
    ),
  ];
}

/** The arc through both points that meets the rim at right angles. */
function geodesic(a, b) {
  const turn = a.x * b.y - a.y * b.x;
  if (Math.abs(turn) < 1) return `M${a.x} ${a.y}L${b.x} ${b.y}`;
  const [p, q] = [a, b].map(({ x, y }) => (x * x + y * y + RADIUS ** 2) / 2);
  const centre = [(p * b.y - q * a.y) / turn, (q * a.x - p * b.x) / turn];
  const radius = Math.hypot(centre[0] - a.x, centre[1] - a.y);
  return `M${a.x} ${a.y}A${radius} ${radius} 0 0 ${turn > 0 ? 0 : 1} ${b.x} ${b.y}`;
}

/** Each label takes the nearest free place, with a thin line back to its point if that is far. */
function labels(points) {
  const taken = points.map(({ x, y }) => ({ x, y, width: 8, height: 8 }));
  const overlap = (a, b) =>
    2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
  const isFree = (box) =>
    Math.abs(box.x) + box.width / 2 < EDGE.x &&
    Math.abs(box.y) + box.height / 2 < EDGE.y &&
    !taken.some((other) => overlap(box, other));
  return points.map(({ x, y, text, role }) => {
    const width = text.length * LETTER_WIDTH * (role === "hypernym" ? 1 : 1.2);
    const outward = Math.atan2(y, x);
    const places = [8, 16, 28, 42, 60, 80, 105].flatMap((gap) =>
      [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6].map((step) => {
        const [across, down] = [Math.cos, Math.sin].map((f) => f(outward + (step * Math.PI) / 6));
        const tip = [x + gap * across, y + gap * down];
        const side = Math.abs(across) > 0.3 ? Math.sign(across) : 0;
        return {
          gap,
          tip,
          width,
          height: LINE_HEIGHT,
          x: tip[0] + (side * width) / 2,
          y: tip[1] + down * 6,
          side,
        };
      }),
    );
    const box = places.find(isFree) ?? places[0];
    taken.push(box);
    return h(
      `g.${role}`,
      box.gap > 16 && h("path.leader", { d: `M${x} ${y}L${box.tip.join(" ")}` }),
      h(
        "text",
        { x: box.tip[0], y: box.y, "text-anchor": ["end", "middle", "start"][box.side + 1] },
        text,
      ),
    );
  });
}
