import { balance, trendChart } from "./charts.js";
import { call } from "./client.js";
import {
  ago, badge, card, choice, counted, empty, figure, h, mentionsOf, nameOf, number, outsideLink, percent, show, signed,
} from "./dom.js";
import { windowChoice, windowOf } from "./ranking.js";
import { highlighted } from "./sentence.js";

const PAGE = 20;
const LAST_OFFSET = 10_000;
const KINDS = [["", "All"], ["positive", "Positive"], ["negative", "Negative"], ["neutral", "Neutral"], ["copies", "Copies"]];
const SPLITS = [
  { title: "Languages", field: "languages", filter: "language", name: (key) => nameOf("language", key) },
  { title: "Sources", field: "sources", filter: "source", name: (key) => key },
  { title: "Source countries", field: "countries", filter: "country", name: (key) => nameOf("region", key) },
];

export function entityPage(parameters, choose, id) {
  const path = `entities/${encodeURIComponent(id)}`;
  const element = h("div", { class: "stack" }, empty("Loading…"));
  const [head, splits, sentences] = [h("div", { class: "stack" }), h("div", { class: "stack" }), h("div")];
  const filter = (changes) => choose({ offset: "", ...changes });
  let asked, mentions;

  async function load(status) {
    const window = windowOf(parameters, status);
    let detail;
    try {
      detail = await call(path, { window });
    } catch (error) {
      if (error.status !== 404) throw error;
      return () => show(element, empty("Nothing about this entity", h("bdi", {}, id), " has no mentions in any window."));
    }
    const { kind, language, source, country, offset } = parameters;
    const query = { window, language, source, country, offset, limit: PAGE };
    Object.assign(query, kind === "copies" ? { copies: true } : { polarity: kind });
    // Sentences are read from Kafka, so they are asked for again only if they may have changed.
    const question = JSON.stringify([query, detail.record.windows]);
    const stale = question !== asked || mentions.mentions.some((evidence) => !evidence.quote);
    const answer = stale ? await call(`${path}/mentions`, query) : mentions;
    return () => {
      [asked, mentions] = [question, answer];
      document.title = `${detail.record.name} · Newsvane`;
      if (!element.contains(head)) element.replaceChildren(head, h("div", { class: "columns" }, sentences, splits));
      show(head, overview(detail, windowChoice(status, window, filter)));
      show(splits, SPLITS.map((split) => splitCard(split, detail[split.field], parameters, filter)));
      show(sentences, sentenceCard(mentions, parameters, filter));
    };
  }
  return { title: id, element, load };
}

function overview({ record, window, trend }, windows) {
  const counts = record.windows[window];
  const [low, high] = counts.interval;
  return [
    h("div", { class: "heading" },
      h("h1", {}, h("bdi", {}, record.name)), badge(counts.polarity), h("small", {}, record.type), windows),
    h("div", { class: "figures" },
      figure(h("span", { class: counts.polarity }, signed(counts.score)),
        `score: ${number(counts.positive)} positive, ${number(counts.negative)} negative`),
      figure(counts.positive + counts.negative ? `${Math.round(100 * low)}–${percent(high)}` : "–", "positive share, 95% interval"),
      figure(number(counts.articles),
        `articles; ${counted(counts.sources, "source")}, ${counted(counts.copies, "copy", "copies")}`),
      figure(percent(counts.subjectivity), "subjectivity")),
    card(["Mentions over time", h("small", {}, "positive above, negative below, neutral at the foot")], trendChart(trend)),
  ];
}

function splitCard({ title, filter: field, name }, parts, parameters, filter) {
  const line = (part) => {
    const pressed = parameters[field] === part.key;
    const onclick = () => filter({ [field]: pressed ? "" : part.key });
    const button = { class: "plain", "aria-pressed": pressed, "data-key": `${field}/${part.key}`, onclick };
    return h("li", {},
      part.key === null ? h("span", { class: "muted" }, "Not given") : h("button", button, h("bdi", {}, name(part.key))),
      balance(part),
      h("span", { class: "number", title: counted(part.copies, "copy", "copies") }, number(mentionsOf(part))));
  };
  return parts.some((part) => part.key !== null) && card(title, h("ul", { class: "split" }, parts.map(line)));
}

function sentenceCard({ total, mentions }, parameters, filter) {
  const offset = Number(parameters.offset ?? 0);
  const turn = (label, to) => h("button", { "data-key": label, onclick: () => filter({ offset: to }) }, label);
  const chips = SPLITS.filter((split) => parameters[split.filter]).map((split) =>
    h("button", { "data-key": split.filter, title: "Remove this filter", onclick: () => filter({ [split.filter]: "" }) },
      h("bdi", {}, split.name(parameters[split.filter])), " ×"));
  return card("Sentences",
    h("div", { class: "controls" }, choice("Show", KINDS, parameters.kind ?? "", (kind) => filter({ kind })), chips),
    total === 0 ? empty("No such mentions", "Try another filter or window.") : [
      h("ul", { class: "sentences" }, mentions.map(sentence)),
      h("p", { class: "more" },
        offset > 0 && turn("Newer", Math.max(offset - PAGE, 0)),
        `${number(offset + 1)}–${number(offset + mentions.length)} of ${number(total)}`,
        offset + PAGE < Math.min(total, LAST_OFFSET) && turn("Older", offset + PAGE)),
    ]);
}

const sentence = ({ time, source, polarity, quote }) =>
  h("li", { class: polarity },
    quote
      ? highlighted(quote.sentence, quote.sentence_start, quote.mention, quote.language)
      : h("p", { class: "muted" }, "This sentence cannot be read back from Kafka."),
    h("p", { class: "origin" },
      badge(polarity),
      quote && (quote.title || quote.url) &&
        outsideLink(quote.url, quote.title || quote.url, `${quote.article}/${quote.mention.field}/${quote.mention.start}`),
      source && h("bdi", {}, source),
      ago(time)));
