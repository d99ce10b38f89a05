"use strict";
// Every answer is already in the page. This only chooses which are hidden.
const control = document.getElementById("known-at");
const dialog = document.getElementById("exhibit");
const [earlier, later] = ["earlier", "later"].map((id) => document.getElementById(id));
const pieces = [...document.querySelectorAll("[data-at]")].map((piece) => [
  piece,
  new Set(piece.dataset.at.split(" ")),
]);

function go(stop) {
  control.value = stop;
  for (const [piece, stops] of pieces) piece.toggleAttribute("hidden", !stops.has(control.value));
  const when = document.querySelector(".stop:not([hidden])");
  control.setAttribute("aria-valuetext", when.textContent.replace(/\s+/g, " ").trim());
  // Not `disabled`, which would drop the focus of someone who has just pressed it.
  earlier.setAttribute("aria-disabled", control.value === control.min);
  later.setAttribute("aria-disabled", control.value === control.max);
}

function exhibit(id) {
  const original = document.getElementById(id);
  const copy = original.cloneNode(true);
  copy.removeAttribute("id");
  const heading = original.parentElement.querySelector("header").cloneNode(true);
  dialog.lastElementChild.replaceChildren(heading, copy);
  dialog.showModal();
  copy.querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

control.addEventListener("input", () => go(control.value));
earlier.addEventListener("click", () => go(control.valueAsNumber - 1));
later.addEventListener("click", () => go(control.valueAsNumber + 1));
document.addEventListener("click", (event) => {
  const citation = event.target.closest('a[href^="#claim-"]');
  const band = event.target.closest("[data-go]");
  if (citation) {
    event.preventDefault();
    exhibit(citation.hash.slice(1));
  } else if (band) {
    go(band.dataset.go);
  } else if (event.target === dialog) {
    dialog.close();
  }
});
document.querySelector(".slider").hidden = control.min === control.max;
go(control.value);
