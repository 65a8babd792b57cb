import { ago, card, counted, empty, figure, h, number, show, table } from "./dom.js";

const RATE_MS = 20_000;
const samples = new Map(); // worker -> pairs of time and articles scored

const sum = (items, field) => items.reduce((total, item) => total + item[field], 0);

/** Give each worker its articles per second over the last polls; NaN until there are two. */
export function measure(status) {
  const now = performance.now();
  for (const worker of status.workers) {
    const recent = (samples.get(worker.id) ?? []).filter(([time]) => now - time < RATE_MS);
    samples.set(worker.id, [...recent, [now, worker.articles_scored]]);
    const [time, scored] = recent[0] ?? [NaN, NaN];
    worker.rate = (1000 * (worker.articles_scored - scored)) / (now - time);
  }
  return status;
}

const rate = (value) => (Number.isNaN(value) ? "…" : number(value < 10 ? Math.round(10 * value) / 10 : Math.round(value)));

export const figures = ({ workers, windows, feed_health: feeds }) =>
  h("div", { class: "figures" },
    figure(number(sum(workers, "entities")), "entities"),
    figure(number(sum(workers, "mentions")), `mentions in ${windows.at(-1)}`),
    figure(rate(sum(workers, "rate")), `articles a second, on ${counted(workers.length, "worker")}`),
    feeds.total > 0 && figure(
      h("span", { class: feeds.failing ? "negative" : null }, `${number(feeds.total - feeds.failing)} of ${number(feeds.total)}`),
      "feeds working"));

const workerTable = (workers) =>
  table(
    [["Worker"], ["Articles/s", "number"], ["Waiting", "number"], ["Scored", "number wide"], ["Entities", "number wide"]],
    workers.map((w) => [h("code", {}, w.id), rate(w.rate), number(w.lag), number(w.articles_scored), number(w.entities)]));

const feedTable = (feeds) =>
  table([["Feed"], ["State"], ["Articles", "number wide"], ["Last success", "number wide"]], feeds.map((feed) => [
    [h("bdi", {}, feed.title || feed.feed), feed.title ? h("small", {}, feed.feed) : null],
    [
      h("span", { class: `badge ${feed.ok ? "positive" : "negative"}` }, feed.ok ? "working" : "failing"),
      feed.error && h("small", {}, feed.error),
    ],
    number(feed.articles ?? 0),
    feed.last_success ? ago(feed.last_success) : "never",
  ]));

export function healthPage() {
  const body = h("div", { class: "stack" }, empty("Loading…"));
  const load = (status) => () => {
    const { total, feeds } = status.feed_health;
    show(body, figures(status), card("Workers", workerTable(status.workers)), card("Feeds",
      total ? feedTable(feeds) : empty("No feed is polled", "Start with ", h("code", {}, "newsvane up --feeds FILE"), "."),
      total > feeds.length && h("p", { class: "more" }, `${feeds.length} of ${number(total)}, failing ones first`)));
  };
  return { title: "Health", element: h("div", { class: "stack" }, h("h1", {}, "Health"), body), load };
}
