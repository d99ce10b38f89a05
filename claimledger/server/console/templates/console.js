"use strict";
// The keyboard and some comforts, but nothing that a page needs.
// A key acts on the element that has it as `data-key`.
const all = (selector) => [...document.querySelectorAll(selector)];
const list = document.getElementById("keys");
const switched = list?.querySelector("input");
let prefix = "";

function move(step) {
  const rows = all("[data-row]");
  const at = rows.indexOf(document.activeElement);
  const inSight = rows.find((row) => row.getBoundingClientRect().top >= 0);
  const next = at < 0 ? inSight ?? rows.at(-1) : rows[at + step];
  next?.focus();
  next?.scrollIntoView({ block: "nearest" });
}

function act(target) {
  if (target.matches("[type=radio]")) {
    target.click();
    target.closest(".side")?.scrollIntoView({ block: "nearest" });
    target.form.elements.reason.focus();
  } else if (target.matches("summary")) {
    target.parentElement.open = true;
    target.parentElement.querySelector("textarea, input:not([type=hidden])").focus();
  } else if (target.matches("input, textarea")) {
    target.focus();
    target.select();
  } else {
    target.click();
  }
}

document.addEventListener("keydown", (event) => {
  if (!switched?.checked || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("select, textarea, input:not([type=radio], [type=checkbox], [type=file])")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const pressed = prefix + event.key;
  prefix = pressed === "g" ? "g " : "";
  const target = all("[data-key]").find((each) => each.dataset.key === pressed);
  const step = { j: 1, k: -1 }[pressed];
  if (!target && !step) return;
  event.preventDefault();
  if (target) act(target);
  else move(step);
});

// The side that is chosen may be out of sight, so the button names it.
function nameChoice() {
  const side = document.querySelector(".side :checked ~ bdi")?.cloneNode(true);
  if (side) document.getElementById("chosen").replaceChildren(" for ", side);
}
document.addEventListener("change", nameChoice);
nameChoice();

// Sending a note or an assignment loads the item again, so keep what is typed in its other forms.
const drafts = all("[data-form] :is(textarea, input:not([type]))");
const nameOf = ({ form, name }) => [form.elements.item?.value, form.dataset.form, name].join(" ");
const kept = JSON.parse(sessionStorage.getItem("drafts") ?? "{}");
sessionStorage.removeItem("drafts");
for (const field of drafts) field.value = kept[nameOf(field)] ?? field.value;
document.getElementById("notes")?.addEventListener("submit", ({ target }) => {
  const typed = drafts.filter((field) => field.form !== target && field.value !== field.defaultValue);
  sessionStorage.setItem("drafts", JSON.stringify(Object.fromEntries(typed.map((it) => [nameOf(it), it.value]))));
});

// A claim in a document's margin lights up its words, and its words the claim.
function light({ target }) {
  const own = target.closest?.(".margin > li, mark[data-claims]");
  const entries = (own?.dataset.claim ?? own?.dataset.claims ?? "").split(" ").filter(Boolean);
  for (const each of all(".lit")) each.classList.remove("lit");
  for (const entry of entries) {
    const marks = own.matches("li") ? `, mark[data-claims~="${entry}"]` : "";
    for (const each of all(`.margin > [data-claim="${entry}"]${marks}`)) each.classList.add("lit");
  }
}
for (const name of ["pointerover", "focusin"]) document.querySelector(".sheet")?.addEventListener(name, light);

if (list) {
  // Keys of one letter get in the way of dictation and screen readers, so they can be turned off.
  const use = () => document.body.classList.toggle("keyed", switched.checked);
  switched.checked = localStorage.getItem("keys") !== "off";
  switched.addEventListener("change", () => {
    localStorage.setItem("keys", switched.checked ? "on" : "off");
    use();
  });
  list.hidden = false;
  use();
}
