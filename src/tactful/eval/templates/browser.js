// Dialogue text enters the page only as text nodes, so it is never read as markup.
const byId = (id) => document.getElementById(id);
const corpora = JSON.parse(byId("data").textContent);
const LISTED = 200;
const corpus = () => corpora[byId("corpus").selectedIndex];
const query = () => byId("search").value.trim().toLowerCase();

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children.filter((child) => child != null));
  return node;
}

function marked(text) {
  if (!query()) return [text];
  const pattern = new RegExp(`(${query().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return text.split(pattern).map((part, at) => (at % 2 ? element("mark", "", part) : part));
}

function decisionView({ question, choice, method, probabilities = {}, votes = {}, score, explanation }) {
  const options = Object.entries(probabilities).sort((a, b) => b[1] - a[1]).slice(0, 8);
  const how = score == null ? method : `${method}, score ${score.toFixed(2)}`;
  return element(
    "div", "decision",
    `${question}: `, element("b", "", choice), ` (${how})`,
    explanation ? element("p", "", explanation) : null,
    ...options.map(([option, value]) => element(
      "div", "option",
      element("span", "", option),
      Object.assign(element("meter", ""), { value }),
      `${Math.round(100 * value)}%${Object.hasOwn(votes, option) ? `, votes: ${votes[option]}` : ""}`,
    )),
  );
}

function show(dialogue, button) {
  byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
  button.setAttribute("aria-current", "true");
  const { turns, topic, id, end_reason } = dialogue;
  const answering = (turns.find((turn) => turn.skill) ?? turns.find((turn) => turn.speaker !== turns[0].speaker))?.speaker;
  byId("dialogue").replaceChildren(
    element("h3", "", ...marked(topic ?? id)),
    ...turns.map((turn) => element(
      "div", turn.speaker === answering ? "turn answer" : "turn",
      element("span", "note", turn.speaker),
      turn.skill ? element("span", "skill", [turn.strategy, turn.skill].filter(Boolean).join(" › ")) : null,
      element("p", "", ...marked(turn.text)),
      turn.decisions ? element("details", "", element("summary", "", "Why"), ...turn.decisions.map(decisionView)) : null,
    )),
    element("p", "note", end_reason ? `Ended: ${end_reason}` : ""),
  );
  byId("dialogue").scrollTop = 0;
}

function search() {
  const [wanted, skill] = [query(), byId("skill").value];
  const holds = (text) => text?.toLowerCase().includes(wanted);
  const found = corpus().dialogues.filter(({ id, topic, end_reason, turns }) => {
    const candidates = turns.filter((turn) => !skill || turn.skill === skill);
    return candidates.some((turn) => holds(turn.text)) || (candidates.length && [id, topic, end_reason].some(holds));
  });
  const held = corpus().dialogues.length;
  byId("found").textContent = `${found.length} of ${held < corpus().total ? "the first " : ""}${held}`
    + (found.length > LISTED ? `; ${LISTED} listed` : "");
  byId("dialogue").replaceChildren(element("p", "note", "No dialogue matches."));
  byId("list").replaceChildren(...found.slice(0, LISTED).map((dialogue) => {
    const facts = [dialogue.id, `${dialogue.turns.length} turns`, dialogue.end_reason].filter(Boolean).join(" · ");
    const button = element("button", "", element("span", "", dialogue.topic ?? dialogue.turns[0].text), element("span", "note", facts));
    button.addEventListener("click", () => show(dialogue, button));
    return button;
  }));
  byId("list").firstChild?.click();
}

function chooseCorpus() {
  const skills = new Set(corpus().dialogues.flatMap((dialogue) => dialogue.turns.map((turn) => turn.skill)));
  byId("skill").replaceChildren(new Option("Any skill", ""), ...[...skills].filter(Boolean).sort().map((skill) => new Option(skill, skill)));
  search();
}

byId("corpus").append(...corpora.map(({ name }) => new Option(name)));
byId("corpus").addEventListener("change", chooseCorpus);
byId("skill").addEventListener("change", search);
byId("search").addEventListener("input", search);
chooseCorpus();
