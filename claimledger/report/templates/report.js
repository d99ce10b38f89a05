"use strict";
// Every answer is already in the page. This only chooses which are hidden.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const numbers = (text) => text?.split(" ").map(Number);
const [known, valid, dialog, filter] = ["known-at", "valid-at", "exhibit", "filter"].map(byId);
const pieces = all("[data-at], [data-valid]").map((piece) => ({
  piece,
  stops: numbers(piece.dataset.at),
  // Pairs of eras: the first in which it shows, and the next in which it does not.
  eras: numbers(piece.dataset.valid),
}));
// Era n starts at starts[n - 1]: a date, and its time in words if that is not midnight.
const starts = JSON.parse(valid.dataset.starts);
const opening = { era: Number(valid.dataset.era), day: valid.defaultValue, words: valid.dataset.words };
let when = opening;

function show() {
  const stop = known.valueAsNumber;
  for (const { piece, stops, eras } of pieces) {
    const isThen = !eras || eras.filter((era) => era <= when.era).length % 2 === 1;
    piece.toggleAttribute("hidden", !(isThen && (!stops || stops.includes(stop))));
  }
  const current = document.querySelector(".stop:not([hidden])");
  known.setAttribute("aria-valuetext", current.textContent.replace(/\s+/g, " ").trim());
  for (const each of all(".known-at")) each.textContent = current.dataset.words;
  for (const each of all(".valid-at")) each.textContent = when.words;
  byId("clock").textContent = when.words === when.day ? "" : when.words.replace(`${when.day} `, "");
  for (const marker of all("[data-stations]")) place(marker);
  // Not `disabled`, which would drop the focus of someone who has just pressed it.
  byId("earlier").setAttribute("aria-disabled", known.value === known.min);
  byId("later").setAttribute("aria-disabled", known.value === known.max);
  byId("before").setAttribute("aria-disabled", eraBefore() < 1);
  byId("after").setAttribute("aria-disabled", when.era === starts.length);
  byId("reset").setAttribute("aria-disabled", when === opening);
  if (filter) sift();
}

const isAtStart = () => when.words === starts[when.era - 1]?.at(-1);
const eraBefore = () => when.era - isAtStart();

// A station is an era, the position of its start on this axis, and that of any later time.
function place(marker) {
  const [era, on, past] = JSON.parse(marker.dataset.stations).findLast(([it]) => it <= when.era);
  const x = `${era === when.era && isAtStart() ? on : past}%`;
  for (const end of ["x1", "x2"]) marker.setAttribute(end, x);
}

function goToStop(stop) {
  known.value = stop;
  show();
}

function goToTime(time) {
  when = time;
  valid.value = time.day;
  show();
}

function goToEra(era) {
  const start = starts[era - 1];
  if (start) goToTime({ era, day: start[0], words: start.at(-1) });
}

// As in `as_of`, a date means its start.
function goToDay(day) {
  const era = starts.filter(([date, time]) => date < day || (date === day && !time)).length;
  when = { era, day, words: day };
  show();
}

let conflicts;
function sift() {
  const terms = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const standing = byId("standing").value;
  conflicts ??= all(".register > .conflict").map((it) => [it, searchable(it)]);
  let matching = 0;
  for (const [conflict, text] of conflicts) {
    const has = (term) => text.includes(term) || (term.length >= 6 && conflict.dataset.conflict.startsWith(term));
    const matches = terms.every(has) && (!standing || conflict.classList.contains(standing));
    conflict.classList.toggle("unmatched", !matches);
    matching += matches && !conflict.hidden;
  }
  const asked = [terms.length && `“${filter.value.trim()}”`, standing].filter(Boolean).join(", ");
  byId("matching").textContent = asked && `Showing ${matching.toLocaleString("en")}, filtered by ${asked}.`;
}

function searchable(conflict) {
  const named = [...conflict.querySelectorAll(".what, .rivals bdi, .side bdi")];
  return named.map((it) => it.textContent).join(" ").toLowerCase();
}

function exhibit(id) {
  const original = byId(id);
  const copy = original.cloneNode(true);
  copy.removeAttribute("id");
  const heading = original.parentElement.querySelector("header").cloneNode(true);
  dialog.lastElementChild.replaceChildren(heading, copy);
  dialog.showModal();
  copy.querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

function unfold(button) {
  const isOpening = button.getAttribute("aria-pressed") !== "true";
  for (const fold of button.closest("section").querySelectorAll("details")) fold.open = isOpening;
  button.setAttribute("aria-pressed", isOpening);
}

known.addEventListener("input", show);
valid.addEventListener("input", () => valid.value && goToDay(valid.value));
// While a date is half typed the page keeps the last whole one, so the field must not lose it.
valid.addEventListener("blur", () => (valid.value = when.day));
byId("earlier").addEventListener("click", () => goToStop(known.valueAsNumber - 1));
byId("later").addEventListener("click", () => goToStop(known.valueAsNumber + 1));
byId("before").addEventListener("click", () => goToEra(eraBefore()));
byId("after").addEventListener("click", () => goToEra(when.era + 1));
byId("reset").addEventListener("click", () => goToTime(opening));
filter?.parentElement.addEventListener("input", sift);
document.addEventListener("click", ({ target }) => {
  const band = target.closest("[data-go]");
  if (band) {
    goToStop(band.dataset.go);
    goToEra(Number(target.closest("[data-era]")?.dataset.era));
  } else if (target.matches(".unfold")) {
    unfold(target);
  } else if (target === dialog) {
    dialog.close();
  }
});
document.addEventListener("click", (event) => {
  const citation = event.target.closest('a[href^="#claim-"]');
  if (citation) {
    event.preventDefault();
    exhibit(citation.hash.slice(1));
  }
});
for (const each of all(".picker, .filter, .unfold")) each.hidden = false;
document.querySelector(".slider").hidden = known.min === known.max;
show();
