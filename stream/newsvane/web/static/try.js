import { call } from "./client.js";
import { badge, counted, empty, h, nameOf, percent, show, signed } from "./dom.js";
import { highlighted } from "./sentence.js";

const SHOWN = 200;

export function tryPage() {
  const result = h("div", { "aria-live": "polite" });
  const language = h("select", { "aria-label": "Language" }, h("option", { value: "" }, "Detect the language"));
  const text = h("textarea", {
    rows: 7, dir: "auto", required: "", "aria-label": "Text", placeholder: "Paste a headline or an article",
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && text.form.requestSubmit(),
  });

  async function onsubmit(event) {
    event.preventDefault();
    try {
      show(result, scored(await call("score", {}, { text: text.value, language: language.value })));
    } catch (error) {
      show(result, empty("This text was not scored", error.message));
    }
  }

  const load = (status) => () => {
    if (language.length > 1) return;
    language.append(...status.languages.map((value) => h("option", { value }, nameOf("language", value))));
  };
  const element = h("div", { class: "stack" }, h("h1", {}, "Try a text"),
    h("section", { class: "card" },
      h("form", { class: "stack", onsubmit }, text,
        h("div", { class: "controls" }, h("button", { class: "primary" }, "Score"), language, h("small", {}, "Nothing is stored."))),
      result));
  return { title: "Try a text", element, load };
}

function scored({ mentions, sentences, language, subjectivity }) {
  const about = `${nameOf("language", language)}, subjectivity ${percent(subjectivity)}`;
  if (mentions.length === 0) return empty("No entity is named", `${about}. Add your own names with --entities.`);
  const item = (mention) => {
    const sentence = sentences[mention.sentence];
    return h("li", { class: mention.polarity },
      highlighted(sentence.text, sentence.start, mention, language),
      h("p", { class: "origin" }, badge(mention.polarity), h("bdi", {}, mention.entity), h("span", {}, mention.type),
        h("span", {}, `score ${signed(mention.score)}`)));
  };
  const cut = mentions.length > SHOWN ? `; the first ${SHOWN} are shown` : "";
  return [
    h("p", { class: "muted" }, `${about}, ${counted(mentions.length, "mention")}${cut}`),
    h("ul", { class: "sentences" }, mentions.slice(0, SHOWN).map(item)),
  ];
}
