import { balance, sparkline } from "./charts.js";
import { call } from "./client.js";
import { ago, badge, card, choice, counted, empty, entityLink, h, mentionsOf, number, show, signed, table } from "./dom.js";
import { figures } from "./health.js";

const ORDERS = [["", "Most covered"], ["positive", "Most positive"], ["negative", "Most negative"]];
const TYPES = [
  ["", "All types"], ["person", "People"], ["organization", "Organisations"], ["country", "Countries"],
  ["concept", "Concepts"],
];
const COLUMNS = [
  ["Entity"], ["Trend"], ["Score", "number"], ["Polarity", "wide"], ["Balance", "wide"],
  ["Mentions", "number wide"], ["Articles", "number wide"],
];
const PAGE = 50;
const MOST = 500;
const ALERTS = 5;

export const windowOf = (parameters, status) =>
  status.windows.includes(parameters.window) ? parameters.window : status.windows.at(-1);

export const windowChoice = (status, window, choose) =>
  choice("Window", status.windows.map((name) => [name, name]), window, (name) => choose({ window: name }));

export function rankingPage(parameters, choose) {
  const [summary, alerts, choices] = [h("div"), h("div"), h("div", { class: "controls" })];
  const list = h("div", {}, empty("Loading…"));
  const search = h("input", {
    type: "search", dir: "auto", placeholder: "Search", "aria-label": "Search entities", maxlength: 256,
    value: parameters.search, oninput: () => choose({ search: search.value }),
  });
  const type = h("select", { "aria-label": "Type", onchange: () => choose({ type: type.value }) },
    TYPES.map(([value, text]) => h("option", { value, selected: value === parameters.type ? "" : null }, text)));
  let limit = PAGE;
  const more = () => {
    limit += PAGE;
    choose({});
  };

  async function load(status) {
    const window = windowOf(parameters, status);
    const [ranking, recent] = await Promise.all([
      call("entities", { window, order: parameters.order, search: search.value, type: type.value, limit }),
      call("alerts"),
    ]);
    return () => {
      show(summary, figures(status));
      show(alerts, recent.alerts.length > 0 && alertList(recent.alerts.slice(0, ALERTS)));
      show(choices,
        choice("Order", ORDERS, parameters.order ?? "", (order) => choose({ order })),
        windowChoice(status, window, choose));
      show(list, ranking.total === 0 ? nothing(status) : [
        table(COLUMNS, ranking.entities.map((ranked) => row(ranked, window))),
        h("p", { class: "more" }, `${ranking.entities.length} of ${counted(ranking.total, "entity", "entities")}`,
          limit < Math.min(ranking.total, MOST) && h("button", { onclick: more, "data-key": "more" }, "Show more")),
      ]);
    };
  }

  const element = h("div", { class: "stack" }, h("h1", { class: "unseen" }, "Entities"), summary, alerts,
    h("section", { class: "card" }, h("div", { class: "controls" }, search, type, choices), list));
  return { title: "Entities", element, load };
}

function row({ record, trend }, window) {
  const counts = record.windows[window];
  return [
    [entityLink(record.entity, record.name, window), h("small", {}, record.type)],
    sparkline(trend),
    h("strong", { class: counts.polarity }, signed(counts.score)),
    badge(counts.polarity),
    balance(counts),
    number(mentionsOf(counts)),
    number(counts.articles),
  ];
}

const alertList = (alerts) =>
  card("Alerts", h("ul", { class: "alerts" }, alerts.map((alert) =>
    h("li", {},
      h("span", { class: `badge ${alert.kind === "volume" ? "neutral" : alert.direction === "up" ? "positive" : "negative"}` },
        `${alert.direction === "up" ? "▲" : "▼"} ${alert.kind}`),
      entityLink(alert.entity, alert.summary, alert.window, alert.id),
      ago(alert.at)))));

const nothing = (status) =>
  status.workers.some((worker) => worker.entities > 0)
    ? empty("No entity matches", "Try another search, type, order or window.")
    : empty("No news yet", "Send some with ", h("code", {}, "newsvane feed FILE"),
      `. Articles older than ${status.windows.at(-1)} are not counted.`);
