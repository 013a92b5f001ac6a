// Steps through the notable games. Whatever comes from a run enters the page as text nodes only.
"use strict";

const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("game-data").textContent);
let game = games[0];
let position = 0;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function card(text) {
  if (text === "") return element("span", "card gap");
  if (text === "??") return element("span", "card back");
  const [rank, suit] = text === "Joker" ? ["Jkr", "★"] : [text[0].replace("T", "10"), SUITS[text[1]]];
  const face = element("span", `card suit-${text[1]}`, element("b", "", rank), `${suit}\uFE0E`);
  face.title = text;
  return face;
}

function seatBox([cards, status], seat, frame) {
  const name = element("div", "who", element("span", "", `${seat}`), game.labels[seat]);
  name.title = `seat ${seat}: ${game.labels[seat]}`;
  const isActing = frame.seat === seat;
  return element(
    "div",
    `seat${isActing ? " acting" : ""}${status === "out" ? " out" : ""}`,
    name,
    element("div", "cards", ...cards.map(card)),
    element("div", "status", status),
    element("div", "says", isActing ? frame.text : ""),
  );
}

function drawTable(frame) {
  const [[rows, rowNames, status], ...seats] = frame.parts.map((part) => game.parts[part]);
  const boxes = seats.map((part, seat) => seatBox(part, seat, frame));
  const half = Math.ceil(boxes.length / 2);
  byId("far").replaceChildren(...boxes.slice(0, half));
  byId("near").replaceChildren(...boxes.slice(half).reverse()); // So that play runs clockwise.
  const named = (at) => (rowNames[at] ? [element("span", "row-name", rowNames[at])] : []);
  byId("centre").classList.toggle("many", rows.length > 4); // Side by side, to fit on a screen.
  byId("centre").replaceChildren(
    ...rows.map((row, at) => element("div", "cards", ...named(at), ...row.map(card))),
    element("div", "status", status),
  );
  dimDeadCards(rows[rowNames.indexOf("evil")] ?? []);
}

function dimDeadCards(evilRow) {
  const deadRanks = evilRow.map((text) => text[0]);
  for (const face of byId("felt").querySelectorAll(".card[title]")) {
    face.classList.toggle("dead", deadRanks.includes(face.title[0]) && !evilRow.includes(face.title));
  }
}

function logLine(frame) {
  if (frame.seat === undefined) return element("li", "ending", frame.text);
  const fault = frame.fault ? [element("div", "alert", `fault: ${frame.fault}`)] : [];
  const note = frame.note ? [element("div", "noted", frame.note)] : [];
  const who = element("span", "quiet", `${frame.seat} ${game.labels[frame.seat]}`);
  return element("li", "", who, " ", frame.text, ...note, ...fault);
}

function startOfHand(hand) {
  const start = game.frames.findIndex((frame) => frame.hand >= hand);
  return start < 0 ? game.frames.length - 1 : start;
}

function show(wanted) {
  position = Math.max(0, Math.min(game.frames.length - 1, wanted));
  const frame = game.frames[position];
  const start = startOfHand(frame.hand);
  const isCut = frame.hand > 0 && start === 0;
  drawTable(frame);
  byId("hand").textContent = `Hand ${frame.hand}${isCut ? " (earlier hands are left out)" : ""}`;
  byId("log").replaceChildren(...game.frames.slice(start, position + 1).map(logLine));
  byId("log").scrollTop = byId("log").scrollHeight;
  byId("position").max = game.frames.length - 1;
  byId("position").value = position;
}

const actions = {
  previous: () => show(position - 1),
  next: () => show(position + 1),
  "previous-hand": () => show(startOfHand(game.frames[Math.max(0, position - 1)].hand)),
  "next-hand": () => show(startOfHand(game.frames[position].hand + 1)),
};

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("position").addEventListener("input", (event) => show(Number(event.target.value)));
byId("game").append(...games.map((one) => new Option(`${one.reason} (${one.variant}, game ${one.number})`)));
byId("game").addEventListener("change", (event) => {
  game = games[event.target.selectedIndex];
  show(0);
});
document.addEventListener("keydown", (event) => {
  const direction = { ArrowLeft: "previous", ArrowRight: "next" }[event.key];
  const box = byId("player").getBoundingClientRect();
  const isInSight = box.bottom > 0 && box.top < innerHeight;
  if (!direction || !isInSight || event.altKey || event.metaKey) return;
  event.preventDefault();
  actions[event.shiftKey ? `${direction}-hand` : direction]();
});
byId("player").hidden = false;
show(0);
