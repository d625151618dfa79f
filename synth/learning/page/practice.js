"use strict";
// No strategy is known here. Each deal lists its right answers, and the working for either role.
const trick = JSON.parse(document.getElementById("data").textContent);
const el = (id) => document.getElementById(id);
const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], H: ["♥", "hearts"], S: ["♠", "spades"] };
const DOWN = -1;
const MOST_BUTTONS = 130;
const scores = { assistant: { right: 0, seconds: [] }, magician: { right: 0, seconds: [] } };
let role; // "assistant" or "magician"
let deal;
let laid; // The assistant's display so far: [card, turn, place in the hand] for each card.
let started;
let answered;
let waiting = []; // The deals that have not come up yet.

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function drawCard(parent, [card, turn], onPress) {
  const name = card === DOWN ? "" : trick.cards[card];
  const suit = SUITS[name.slice(-1)];
  const node = add(parent, onPress ? "button" : "span", suit ? name.slice(0, -1) + suit[0] : name, "card");
  const spoken = suit ? `${name.slice(0, -1)} of ${suit[1]}` : name || "face down";
  node.classList.toggle("down", card === DOWN);
  node.classList.toggle("red", /[DH]$|^RJ/.test(name));
  node.classList.toggle("long", name.length > 3);
  node.setAttribute("aria-label", turn ? `${spoken}, turn ${turn}` : spoken);
  if (turn) add(node, "small", `↻${turn}`, "turn");
  if (onPress) Object.assign(node, { type: "button", onclick: onPress });
  else node.setAttribute("role", "img");
  return node;
}

function spell(order) {
  return order.map(([card, turn]) => (trick.cards[card] ?? "_") + (turn ? `/${turn}` : "")).join(" ");
}

function typedCards() {
  const symbols = (text, [letter, [symbol]]) => text.replaceAll(symbol, letter);
  const text = Object.entries(SUITS).reduce(symbols, el("typed").value.toUpperCase());
  const words = text.split(/[\s,]+/).filter(Boolean);
  return words.map((word) => trick.cards.indexOf(word.replace(/^T(?=[CDHS]$)/, "10")));
}

function showYours() {
  const yours = role === "assistant" ? laid : typedCards().filter((card) => card >= 0).map((card) => [card, 0]);
  el("yours").replaceChildren();
  yours.forEach((card) => drawCard(el("yours"), card));
  if (role !== "assistant") return;
  [...el("given").children].forEach((node, place) => (node.disabled = laid.some((card) => card[2] === place)));
}

function change(action) {
  if (!answered) action();
  showYours();
  el("check").focus({ preventScroll: true });
}

function lay(card, place) {
  change(() => {
    if (laid.length < trick.places) laid.push([card, 0, place]);
  });
}

function turnLast() {
  change(() => {
    const last = laid.at(-1);
    if (last) last[1] = (last[1] + 1) % trick.rotations;
  });
}

const retype = (cards) => (el("typed").value = cards.map((card) => trick.cards[card]).join(" "));
const undo = () => change(() => (role === "assistant" ? laid.pop() : retype(typedCards().slice(0, -1))));

function next() {
  if (!waiting.length) waiting = [...trick.deals];
  [deal] = waiting.splice(Math.floor(Math.random() * waiting.length), 1);
  laid = [];
  answered = false;
  started = performance.now();
  el("typed").value = "";
  el("check").textContent = "Check";
  for (const id of ["given", "feedback"]) el(id).replaceChildren();
  if (role === "assistant") {
    const pick = deal.pick.length ? ` The audience hides ${spell(deal.pick.map((card) => [card, 0]))}.` : "";
    const secret = trick.secret > 1 ? ` The secret is ${deal.secret}.` : "";
    el("task").textContent = `Lay out ${trick.places}: tap them in order, or press their keys.${pick}${secret}`;
    deal.hand.forEach((card, place) => {
      const node = drawCard(el("given"), [card, 0], () => lay(card, place));
      node.classList.toggle("picked", deal.pick.includes(card));
      add(node, "small", place < 9 ? place + 1 : "");
    });
  } else {
    const hidden = trick.hidden > 1 ? `the ${trick.hidden} hidden cards` : "the hidden card";
    el("task").textContent = `Name ${hidden}${trick.secret > 1 ? " and the secret" : ""}.`;
    deal.sight.forEach((card) => drawCard(el("given"), card));
  }
  showYours();
  // On a phone, a focused field would bring up a keyboard over the cards.
  const typing = role === "magician" && matchMedia("(any-pointer: fine), (any-pointer: none)").matches;
  el(typing ? "typed" : "check").focus({ preventScroll: true });
}

function isRight() {
  if (role === "assistant") return deal.right.some((order) => spell(order) === spell(laid));
  const named = String(typedCards().sort((a, b) => a - b));
  return deal.answers.some(([hide, secret]) => String(hide) === named && secret === Number(el("secret").value));
}

function check() {
  el("feedback").replaceChildren();
  const unfinished = role === "assistant" ? laid.length && laid.length < trick.places : typedCards().includes(-1);
  if (unfinished) return add(el("feedback"), "p", role === "assistant" ? "Lay out the rest." : "That is no card of this deck.");
  const right = isRight();
  const score = scores[role];
  showTime();
  answered = true;
  if (right) score.right += 1;
  score.seconds.push((performance.now() - started) / 1000);
  const said = ([hide, secret]) => spell(hide.map((card) => [card, 0])) + (trick.secret > 1 ? `, secret ${secret}` : "");
  const answer = role === "assistant" ? spell(deal.display) : deal.answers.map(said).join(" or ");
  add(add(el("feedback"), "p"), "strong", right ? "Right." : `No: ${answer}`, right ? "" : "red");
  if (!right) deal[role].forEach((line) => add(el("feedback"), "p", line));
  el("check").textContent = "Next";
  el("check").focus({ preventScroll: true });
  showScore();
}

function showTime() {
  if (!answered) el("timer").textContent = `${((performance.now() - started) / 1000).toFixed(1)} s`;
}

function showScore() {
  const { right, seconds } = scores[role];
  const mean = seconds.reduce((a, b) => a + b, 0) / seconds.length;
  el("score").textContent = seconds.length ? `${right} of ${seconds.length} right, ${mean.toFixed(1)} s each ·` : "";
}

function takeRole(chosen) {
  role = chosen;
  const assists = role === "assistant";
  for (const name in scores) el(`as-${name}`).setAttribute("aria-pressed", name === role);
  el("typing").hidden = el("deck").hidden = assists;
  el("secrecy").hidden = assists || trick.secret === 1;
  el("down").hidden = !assists || !trick.faceDown;
  el("turn").hidden = !assists || trick.rotations === 1;
  showScore();
  next();
}

document.addEventListener("keydown", (event) => {
  if (role !== "assistant" || event.ctrlKey || event.metaKey || event.altKey) return;
  const named = { f: "down", t: "turn", backspace: "undo" }[event.key.toLowerCase()];
  const button = named ? el(named) : el("given").children[event.key - 1];
  if (button && !button.hidden) button.click();
});
el("form").onsubmit = (event) => {
  event.preventDefault();
  if (answered) next();
  else check();
};
el("typed").oninput = showYours;
el("down").onclick = () => lay(DOWN);
el("turn").onclick = turnLast;
el("undo").onclick = undo;
el("print").onclick = () => window.print();
for (const name in scores) el(`as-${name}`).onclick = () => takeRole(name);
if (trick.cards.length <= MOST_BUTTONS) {
  trick.cards.forEach((_, card) => {
    const press = () => change(() => retype([...typedCards().filter((c) => c >= 0), card].slice(-trick.hidden)));
    drawCard(el("deck"), [card, 0], press).tabIndex = -1; // Typing is the keyboard's way.
  });
}
setInterval(showTime, 100);
takeRole("assistant");
