// Positive mentions go up and negative ones down, so that no chart depends on colour alone.

import { h, mentionsOf, number, svg } from "./dom.js";

const describe = (counts) => ["positive", "negative", "neutral"].map((p) => `${number(counts[p])} ${p}`).join(", ");

const peak = (trend) => Math.max(1, ...trend.flatMap((point) => [point.positive, point.negative]));

export function sparkline(trend) {
  const scale = 14 / peak(trend);
  const bar = (at, y, height, style) => svg("rect", { x: 8 * at, y, width: 6, height, rx: 1, class: style });
  return svg("svg", { class: "sparkline", viewBox: `0 0 ${8 * trend.length} 30`, "aria-hidden": true },
    trend.map((point, at) => [
      bar(at, 14.5, 1, "neutral"),
      bar(at, 14.5 - point.positive * scale, point.positive * scale, "positive"),
      bar(at, 15.5, point.negative * scale, "negative"),
    ]));
}

export const balance = (counts) =>
  h("div", { class: "balance", role: "img", "aria-label": describe(counts), title: describe(counts) },
    ["positive", "neutral", "negative"].map((polarity) =>
      counts[polarity] > 0 && h("span", { class: polarity, style: { flexGrow: counts[polarity] } })));

export function trendChart(trend) {
  const step = new Date(trend[1].start) - new Date(trend[0].start);
  const format = new Intl.DateTimeFormat("en-GB", {
    ...(step > 6 * 3_600_000 && { day: "numeric", month: "short" }),
    ...(step < 24 * 3_600_000 && { hour: "2-digit", minute: "2-digit" }),
    ...(step < 60_000 && { second: "2-digit" }),
  });
  const bar = (count, polarity) =>
    h("div", { class: `half ${polarity}` },
      count > 0 && [h("span", { class: "bar", style: { height: `${(80 * count) / peak(trend)}%` } }), number(count)]);
  return h("ol", { class: "trend" }, trend.map((point) => {
    const start = format.format(new Date(point.start));
    const text = `From ${start}: ${describe(point)}`;
    return h("li", { title: text }, h("div", { role: "img", "aria-label": text },
      bar(point.positive, "positive"),
      bar(point.negative, "negative"),
      h("div", { class: "volume" }, mentionsOf(point) ? number(point.neutral) : "·"),
      h("div", { class: "tick" }, start)));
  }));
}
