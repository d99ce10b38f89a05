// The form and the verdict. Whatever changes, the case is taken off the page until it passes again.

const $ = (id) => document.getElementById(id);
// In two pieces, or this script would itself look like the start of a bundle.
const BUNDLE_START = "<" + 'script type="application/json" id="bundle">';
const STATES = {
  unchecked: ["seal", "?", "Not verified"],
  checking: ["seal", "…", "Checking"],
  unsigned: ["seal", "!", "Not signed"],
  failed: ["seal failed", "✕", "Verification failed"],
  passed: ["seal passed", "✓", "Verified"],
};
// Counts the checks, so that a slow one cannot show its verdict after the form has changed.
let turn = 0;

function announce(state, lines, view) {
  const [style, sign, finding] = STATES[state];
  const sections = make("div", view?.sections());
  const mark = Object.assign(make("i", sign), { ariaHidden: "true" });
  $("case").replaceChildren(sections);
  $("title").replaceChildren(make("span", view?.title() ?? "A case file"));
  $("verdict").replaceChildren(make("p.finding", mark, finding), ...lines.filter(Boolean).map((it) => make("p", it)));
  $("verdict").className = style;
  $("verdict").dataset.state = state;
}

async function bundleText() {
  const [file] = $("file").files;
  if (!file) return $("bundle").textContent;
  const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  if (!text.trimStart().startsWith("<")) return text;
  const pieces = text.split(BUNDLE_START);
  demand(pieces.length === 2, "this page carries no bundle");
  return pieces[1].split("</" + "script>")[0];
}

function findings({ contents, trusted, key, checkpoint, witnesses, existedBy, unchecked }) {
  const others = [...new Set(unchecked.map((it) => it.name))].filter((it) => it !== "rfc3161");
  const names = (all) => separated([...new Set(all)].map(words));
  const later = [...contents.entries.values()].filter((it) => it.number > checkpoint.size);
  const erasures = later.filter((it) => it.kind === "erasure").length;
  return [
    [
      `${counted(contents.entries.size - later.length, "entry", "entries")} of the ${checkpoint.size} in the log `,
      words(checkpoint.origin), ", signed by the key ", make("code", words(`${key.name}+${key.id}`)), ".",
    ],
    key !== trusted && "The key that you gave has been rotated, and it handed over to that one.",
    witnesses.length && ["Cosigned by ", names(witnesses.map((it) => it.name)), "."],
    existedBy === null ? "No third party’s time was checked." : make("b", `It existed by ${instant(existedBy)}.`),
    erasures && `${counted(erasures, "erasure")} came after the checkpoint, in the same log. Only the key vouches for that.`,
    unchecked.some((it) => it.name === "rfc3161") && "Not checked: its RFC 3161 timestamp, which needs verify-bundle.",
    others.length && ["Not checked, for want of a key: a signature in the name of ", names(others), "."],
  ];
}

async function outcome(isAsked) {
  const bundle = readBundle(await bundleText());
  if (isAsked) {
    const checked = await checkBundle(bundle, $("key").value, $("witnesses").value.match(/\S+/g) ?? []);
    return ["passed", findings(checked), new View(checked)];
  }
  if (!isUnsigned(bundle)) return ["unchecked", ["Paste the public key. Nothing of the case is shown until it has passed."]];
  const warning = "It was written with no key, so anyone could have made it up. It is for reading, and proves nothing.";
  return ["unsigned", [warning], new View(await checkUnsigned(bundle))];
}

async function refresh(isAsked) {
  const own = ++turn;
  const [file] = $("file").files;
  const which = file && ["This is of the file ", words(file.name), "."];
  announce("checking", []);
  try {
    const [state, lines, view] = await outcome(isAsked);
    if (own === turn) announce(state, [...lines, which], view);
  } catch (error) {
    const cause = error instanceof Fault
      ? error.message[0].toUpperCase() + error.message.slice(1)
      : `The check could not be finished (${error}); use a newer browser, or verify-bundle`;
    if (own === turn) announce("failed", [[words(cause), "."], "Do not rely on this file.", which]);
  }
}

$("check").addEventListener("submit", (event) => {
  event.preventDefault();
  refresh($("key").value.trim() !== "");
});
$("check").addEventListener("input", ({ target }) => {
  if (target === $("file") || $("verdict").dataset.state !== "unchecked") refresh(false);
});
refresh(false);
