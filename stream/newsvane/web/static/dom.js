// Text reaches the page only as text nodes, so nothing in an article can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace a box's content if it differs, and keep the focus on the control with the same `data-key`. */
export function show(box, ...children) {
  const draft = h("div", {}, children);
  if (draft.innerHTML === box.innerHTML) return;
  const key = box.contains(document.activeElement) ? document.activeElement.dataset.key : null;
  box.replaceChildren(...draft.childNodes);
  if (key) box.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Only web addresses become links. */
export function outsideLink(url, text, key) {
  const attributes = { href: url, rel: "noopener noreferrer", target: "_blank", "data-key": key };
  return /^https?:\/\//i.test(url ?? "") ? h("a", attributes, h("bdi", {}, text)) : h("bdi", {}, text);
}

export const entityLink = (id, name, window, key = id) =>
  h("a", { href: `#/entity/${encodeURIComponent(id)}?window=${window}`, "data-key": key }, h("bdi", {}, name));

/** A row of buttons, one of them pressed. `options` are pairs of value and label. */
export const choice = (label, options, chosen, choose) =>
  h("div", { class: "choice", role: "group", "aria-label": label }, options.map(([value, text]) =>
    h("button", {
      type: "button", "aria-pressed": value === chosen, "data-key": `${label}/${value}`, onclick: () => choose(value),
    }, text)));

export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), children);

export const empty = (title, ...advice) => h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, advice));

export const figure = (value, label) => h("div", { class: "figure" }, h("strong", {}, value), h("span", {}, label));

export const badge = (polarity) => h("span", { class: `badge ${polarity}` }, polarity);

/** `columns` are pairs of heading and class; each row has one cell for each. */
export const table = (columns, rows) =>
  h("table", {},
    h("thead", {}, h("tr", {}, columns.map(([text, style]) => h("th", { scope: "col", class: style }, text)))),
    h("tbody", {}, rows.map((row) => h("tr", {}, row.map((cell, at) => h("td", { class: columns[at][1] }, cell))))));

export const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });

export const signed = (value) => (value > 0 ? "+" : value < 0 ? "−" : "") + number(Math.abs(value));

export const percent = (share) => `${Math.round(100 * share)}%`;

export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

export const mentionsOf = (counts) => counts.positive + counts.negative + counts.neutral;

export function ago(time) {
  const minutes = Math.floor((Date.now() - new Date(time)) / 60_000);
  const [amount, unit] = minutes < 60 ? [minutes, "min"] : minutes < 2880 ? [minutes / 60, "h"] : [minutes / 1440, "days"];
  const text = minutes < 1 ? "just now" : `${Math.floor(amount)} ${unit} ago`;
  return h("time", { datetime: time, title: new Date(time).toLocaleString() }, text);
}

/** The English name of a language or region code; a user's own label stays as it is. */
export function nameOf(type, code) {
  try {
    return new Intl.DisplayNames("en", { type }).of(code);
  } catch {
    return code;
  }
}
