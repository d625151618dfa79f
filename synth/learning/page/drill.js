// Runs the drill: deals, checks, keeps the score and listens to the keys. No strategy is known here.
// Each deal lists its right answers and their working. A role provides:
//
//   name                          "assistant" or "magician"
//   begin(deal), task(), draw()   show a deal, what is asked, and the answer so far
//   undo()                        take back the last card
//   prompt()                      what the answer lacks, or null if it can be judged
//   isRight(), correction()       the verdict, and after a miss the answer and its working

/** For so many milliseconds after a verdict, Enter is taken for a slip of the finger. */
const SLIP = 700;
/** The pixels that a line of text takes. */
const LINE = 24;

const assistant = new Assistant();
const magician = new Magician();
const scores = {
  assistant: { right: 0, tried: 0, seconds: 0 },
  magician: { right: 0, tried: 0, seconds: 0 },
};
let role;
let waiting = []; // The deals that have not come up yet.
let dealtAt;
let judgedAt; // Null until the verdict.
let usesTouch = false;

function takeRole(chosen) {
  if (chosen === role) return placeFocus();
  role = chosen;
  element("drill").dataset.role = role.name;
  for (const each of [assistant, magician]) {
    element(`as-${each.name}`).setAttribute("aria-pressed", each === role);
  }
  showHelp();
  showScore();
  dealNext();
}

/** Copy the parts of the crib that this role needs to beside the drill. */
function showHelp() {
  const copiesOf = (selector) =>
    [...element("crib").querySelectorAll(selector)].map((part) => part.cloneNode(true));
  // The steps are soon learned, but the tables are needed on every hand.
  const tables = copiesOf(`.table.for-${role.name}`);
  element("needs").replaceChildren(...tables, ...copiesOf(`.steps.for-${role.name}`), ...copiesOf(".words"));
}

function dealNext() {
  if (!waiting.length) waiting = [...trick.deals];
  const [deal] = waiting.splice(Math.floor(Math.random() * waiting.length), 1);
  dealtAt = performance.now();
  judgedAt = null;
  role.begin(deal);
  element("task").textContent = role.task();
  lockAnswer(false);
  showAnswer();
  placeFocus();
}

function lockAnswer(locked) {
  for (const control of element("play").querySelectorAll("input, form button, #deck button")) {
    control.disabled = locked;
  }
  // Next is a button of its own, so that a second tap on Check lands on nothing.
  element("next").disabled = !locked;
}

function showAnswer() {
  element("feedback").replaceChildren();
  role.draw();
}

/** Make a change to the answer, unless it has been judged. */
function edit(change) {
  if (judgedAt === null) {
    change();
    showAnswer();
  }
  placeFocus();
}

/** Keep the focus off the buttons, where Space would press one instead of scrolling. */
function placeFocus() {
  // On a phone, a focused field would bring up a keyboard over the cards.
  const isTyping = role === magician && judgedAt === null && !usesTouch;
  element(isTyping ? "typed" : "task").focus({ preventScroll: true });
}

function check() {
  if (judgedAt !== null) return;
  element("feedback").replaceChildren();
  const prompt = role.prompt();
  if (prompt) append(element("feedback"), "p", prompt);
  else judge();
  if (!prompt || !document.activeElement.matches("input")) placeFocus();
  bringIntoView("feedback");
}

/** Whether the top of an element can be seen, below the cards that stay in view on a phone. */
function isInView(id) {
  const { top } = element(id).getBoundingClientRect();
  const covered = id === "feedback" ? Math.max(element("given").getBoundingClientRect().bottom, 0) : 0;
  return top >= covered && top <= window.innerHeight - LINE;
}

/** The learner may have scrolled away to the tables, and answered by keyboard. */
function bringIntoView(id) {
  if (!isInView(id)) element("roles").scrollIntoView();
  if (!isInView(id)) element(id).scrollIntoView({ block: "center" });
}

function judge() {
  showTime();
  judgedAt = performance.now();
  const score = scores[role.name];
  score.tried += 1;
  score.seconds += (judgedAt - dealtAt) / 1000;
  if (role.isRight()) {
    score.right += 1;
    append(element("feedback"), "p", "Right.", "verdict");
  } else {
    const { answer, working } = role.correction();
    append(element("feedback"), "p", `No. The answer is ${answer}.`, "verdict red");
    for (const line of working) append(element("feedback"), "p", line);
  }
  lockAnswer(true);
  showScore();
}

function showTime() {
  if (judgedAt !== null) return;
  element("timer").textContent = `${((performance.now() - dealtAt) / 1000).toFixed(1)} s`;
}

function showScore() {
  const { right, tried, seconds } = scores[role.name];
  const mean = (seconds / tried).toFixed(1);
  element("score").textContent = tried ? `${right} of ${tried} right, ${mean} s each` : "";
}

function onEnter(event) {
  if (event.target.matches("button, summary") && !event.repeat) return;
  event.preventDefault();
  if (event.repeat) return;
  if (judgedAt === null) check();
  else if (!isInView("feedback")) bringIntoView("feedback");
  else if (performance.now() - judgedAt >= SLIP) dealNext();
}

/** No answer starts with a space, so in the empty field it scrolls as it does elsewhere. */
function onSpace(event) {
  if (event.target !== element("typed") || event.target.value) return;
  event.preventDefault();
  window.scrollBy(0, (event.shiftKey ? -0.8 : 0.8) * window.innerHeight);
}

function onAssistantKey(event) {
  const id = { f: "down", t: "turn", backspace: "undo" }[event.key.toLowerCase()];
  const isDigit = /^[1-9]$/.test(event.key);
  const button = isDigit ? element("given").children[event.key - 1] : id && element(id);
  if (button && !button.hidden && !event.repeat) button.click();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // A phone's own keyboard sends keys too, but only to a field.
  if (!event.target.matches("input")) usesTouch = false;
  if (event.key === "Enter") onEnter(event);
  else if (event.key === " ") onSpace(event);
  else if (role === assistant) onAssistantKey(event);
}

function start() {
  document.onkeydown = onKey;
  document.onpointerdown = (event) => {
    usesTouch = event.pointerType === "touch";
  };
  element("form").onsubmit = (event) => {
    event.preventDefault();
    check();
  };
  element("form").oninput = showAnswer;
  element("next").onclick = dealNext;
  element("undo").onclick = () => edit(() => role.undo());
  element("down").onclick = () => edit(() => assistant.lay(DOWN));
  element("turn").onclick = () => edit(() => assistant.turnLast());
  element("as-assistant").onclick = () => takeRole(assistant);
  element("as-magician").onclick = () => takeRole(magician);
  element("print").onclick = () => window.print();
  element("secrecy").hidden = trick.secret === 1;
  element("down").hidden = !trick.faceDown;
  element("turn").hidden = trick.rotations === 1;
  element("drill").hidden = false;
  takeRole(assistant);
  setInterval(showTime, 100);
}

start();
