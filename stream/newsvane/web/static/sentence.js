import { h, signed } from "./dom.js";

const RIGHT_TO_LEFT = new Set(["ar", "fa", "he", "ur"]);

/** A sentence that begins at `start` of its field, with a mention's name and terms marked. */
export function highlighted(text, start, mention, language) {
  const letters = Array.from(text); // offsets count code points, and JavaScript's strings do not
  const cut = (from, to) => letters.slice(Math.max(from - start, 0), Math.max(to - start, 0)).join("");
  const parts = [];
  let at = start;
  for (const span of [mention, ...mention.terms].sort((a, b) => a.start - b.start)) {
    // A term's span includes its modifiers, so it can reach across the name.
    const from = Math.max(span.start, at);
    parts.push(cut(at, from));
    if (span === mention) {
      if (span.start >= at) parts.push(h("b", {}, cut(from, span.end)));
    } else {
      const around = from <= mention.start && mention.end <= span.end;
      const words = around
        ? [cut(from, mention.start), h("b", {}, cut(mention.start, mention.end)), cut(mention.end, span.end)]
        : cut(from, span.end);
      parts.push(h("mark", { class: span.value > 0 ? "positive" : "negative", "data-value": signed(span.value) }, words));
    }
    at = Math.max(at, span.end);
  }
  // An Arabic sentence may well begin with a name in Latin letters, which `auto` would follow.
  const dir = RIGHT_TO_LEFT.has(language) ? "rtl" : "auto";
  return h("blockquote", { lang: language, dir }, parts, cut(at, Infinity));
}
