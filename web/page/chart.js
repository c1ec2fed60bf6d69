import { html, svg } from "/dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [70, 356, 8, 104];
const SHORTEST_SPAN_MILLIS = 60_000;

// Draws the samples' fields as lines. Each of `series` is {field, label, color}.
export function drawChart(figure, title, samples, series, format) {
  const latest = samples.at(-1);
  const span = Math.max(SHORTEST_SPAN_MILLIS, latest ? latest.time - samples[0].time : 0);
  const highest = Math.max(2, ...samples.flatMap((sample) => series.map(({ field }) => sample[field])));
  const ceiling = 2 ** Math.ceil(Math.log2(highest));
  const x = (sample) => RIGHT - ((RIGHT - LEFT) * (latest.time - sample.time)) / span;
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * value) / ceiling;

  const grid = [0, ceiling / 2, ceiling].flatMap((value) => [
    svg("line", { x1: LEFT, x2: RIGHT, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 6, y: y(value) + 3, "text-anchor": "end" }, format(value)),
  ]);
  const axis = [
    svg("text", { x: LEFT, y: BOTTOM + 14 }, `${Math.round(span / 6000) / 10} min ago`),
    svg("text", { x: RIGHT, y: BOTTOM + 14, "text-anchor": "end" }, "now"),
  ];
  const lines = (latest ? series : []).flatMap(({ field, color }) => {
    const points = samples.map((sample) => `${x(sample)},${y(sample[field])}`).join(" ");
    return [
      svg("polygon", { class: color, points: `${x(samples[0])},${BOTTOM} ${points} ${RIGHT},${BOTTOM}` }),
      svg("polyline", { class: color, points }),
    ];
  });
  const legend = series.map(({ field, label, color }) =>
    html("span", { class: color }, `${label} ${format(latest?.[field] ?? 0)}`),
  );
  figure.replaceChildren(
    html("figcaption", {}, title, legend),
    svg("svg", { viewBox: "0 0 360 122", role: "img", "aria-label": title }, grid, axis, lines),
  );
}
