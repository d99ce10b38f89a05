// A checked bundle as elements. The log's words only ever become text nodes.

// Controls, and the marks that would hide text or make it read in another order than it is stored.
const UNSEEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;
const visible = (text) =>
  text.replace(UNSEEN, (it) => `⟨U+${it.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`);

/** An element, from a name such as "p.quiet". Children that are null or false are left out. */
function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat(Infinity).filter(Boolean)) {
    element.append(child instanceof Node ? child : visible(String(child)));
  }
  return element;
}

/** The log's own words, isolated so that their direction cannot disturb ours. */
const words = (text) => make("bdi", text);
const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
const separated = (items, mark = ", ") => items.flatMap((it, at) => (at ? [mark, it] : [it]));
const named = (name, id) => [words(name), id && [" (id ", words(id), ")"]];
const link = (number, ...text) => Object.assign(make("a", text), { href: `#entry-${number}` });

function instant(microseconds) {
  const exact = BigInt(microseconds);
  const floor = exact / 1000n - BigInt(exact % 1000n < 0n);
  return `${new Date(Number(floor)).toISOString().slice(0, 19).replace("T", " ")}Z`;
}

function badge(state) {
  const isKnown = /^(current|supported|contested|refuted|decided|uncertain|upheld|possible|unconfirmed)$/.test(state);
  return isText(state) && make(isKnown ? `span.badge.${state}` : "span.badge", state);
}

/** Any JSON data, in a line. */
function plain(data) {
  if (Array.isArray(data)) return data.map(plain).join(", ");
  if (isObject(data)) return Object.values(data).filter((it) => it !== null).map(plain).join(" ");
  return data instanceof Real ? data.text : String(data);
}

function statement(claim) {
  const time = (word, text) => isText(text) && [`, ${word} `, words(text.split("@")[0])];
  return [
    named(claim.subject, claim.subject_id), ", ", make("code", claim.predicate), ": ",
    make("b", claim.negated && "not ", named(claim.value, claim.value_id)),
    time("from", claim.valid_from), time("to", claim.valid_to), time("seen", claim.seen_at),
    Object.entries(claim.qualifiers ?? {}).map(([name, text]) => [", ", words(`${name} ${text}`)]),
    claim.modality && claim.modality !== "stated" && [" (", words(claim.modality), ")"],
  ];
}

const MAIN_ARGUMENTS = ["subject", "entity", "predicate", "query", "name", "pattern"];

class View {
  constructor({ contents, files }) {
    this.contents = contents;
    this.entries = [...contents.entries.values()];
    this.files = files;
  }

  title() {
    const { receipt, reference } = this.contents.bundle;
    return receipt === null ? ["Case ", words(reference)] : `Receipt ${receipt}`;
  }

  sections() {
    const of = (...kinds) => this.entries.filter((it) => kinds.includes(it.kind));
    const section = (heading, cards) => cards.length > 0 && make("section", make("h2", heading), cards);
    return [
      this.notices(),
      section("What was read and done", of("receipt", "action").map((it) => this.card(it))),
      section("What that rests on", of("ruling", "retraction", "judgement").map((it) => this.card(it))),
      section("Sources", of("source").map((it) => this.card(it))),
      section("Original files", this.files.map((it) => this.file(it))),
      section("Erasures", of("erasure").map((it) => this.card(it))),
    ];
  }

  notices() {
    const { bundle, proofs } = this.contents;
    const lacking = (why) => this.entries.filter((entry) =>
      entry.texts.some((_, ordinal) => this.contents.absence(entry, ordinal) === why));
    const unproved = new Set([...proofs].flatMap(([it, source]) => (source ? [] : canonical([it.source, it.quote]))));
    const erased = lacking("erased").length;
    const notice = (name, lead, rest) => make(name, make("b", lead), " ", rest);
    return [
      bundle.format === FIRST_FORMAT &&
        notice("p.notice", "This bundle has no seal.", "It is in the first format, so anyone could have taken an action out."),
      erased && notice("p.notice.grave", `All or part of ${counted(erased, "entry", "entries")} was erased.`, "Each place is marked, and the erasures are listed below."),
      lacking("withheld").some((it) => it.kind !== "erasure") &&
        notice("p.notice", bundle.quotes_only ? "Only the cited passages are here." : "Some text is withheld.", [
          "Each place where the operator kept something back is marked “withheld”.",
          bundle.quotes_only && " A cited cell of a table comes with its whole row.",
        ]),
      unproved.size &&
        notice("p.notice", `${counted(unproved.size, "quote")} cannot be checked against the source.`, "The log shows that the read returned the words, but that part of the source is not here."),
    ];
  }

  gap(why, what = "") {
    return make(why === "withheld" ? "span.gap" : "span.gap.erased", `${what} ${why}`.trim());
  }

  /** The text of an entry's one part, such as a reason. */
  said(entry, what) {
    if (entry.texts.length < 2) return null;
    const why = this.contents.absence(entry, 1);
    return why ? this.gap(why, what) : make("p.said", words(entry.texts[1]));
  }

  card(entry) {
    const { number, kind, body } = entry;
    const [heading, ...rest] = body
      ? this[kind](body, entry)
      : [this.unnamed(entry), this.gap(this.contents.absence(entry, 0), `this ${kind} is`)];
    const actor = this.contents.entries.get(entry.actor);
    const stamp = make(
      "p.quiet",
      `${kind === "receipt" ? "Receipt" : "Entry"} ${number}, by `, words(actor.body?.name ?? `(${this.contents.absence(actor, 0) ?? "unnamed"})`),
      `, ${instant(entry.recorded_at)}`,
      entry.imported_at !== null && `, a time given when it was imported on ${instant(entry.imported_at)}`,
    );
    const style = ["receipt", "action", "source"].includes(kind) ? kind : "record";
    const card = make(`article.card.${style}`, make("header", make("h3", heading), stamp), rest);
    return Object.assign(card, { id: `entry-${number}` });
  }

  /** The heading of an entry with no body. A receipt may still say what a source was called. */
  unnamed({ number, kind }) {
    const shown = [...this.contents.reads.values()].flatMap((it) => it.objects)
      .find((it) => "modality" in it && this.contents.entries.get(it.entry)?.body?.source === number);
    return shown ? words(shown.citation.source) : `${kind[0].toUpperCase()}${kind.slice(1)} ${number}`;
  }

  /** An entry that another refers to. */
  mention(number) {
    const entry = this.contents.entries.get(number);
    if (!entry) return `entry ${number}, which is not in this file`;
    if (entry.kind === "claim") return entry.body ? statement(entry.body) : `claim ${number}`;
    return link(number, entry.kind === "source" && entry.body ? words(entry.body.name) : `${entry.kind} ${number}`);
  }

  otherCase({ reference }) {
    return isText(reference) && reference !== this.contents.bundle.reference && ["For case ", words(reference), ". "];
  }

  receipt(body, entry) {
    const { request, result, objects } = this.contents.reads.get(entry.number);
    const absent = entry.texts.map((_, ordinal) => this.contents.absence(entry, ordinal));
    const asked = Object.entries(request ?? {}).filter(([, it]) => it !== null && plain(it) !== "");
    const isMain = ([name]) => MAIN_ARGUMENTS.includes(name);
    const sides = (result.answer ?? result).values;
    const values = Array.isArray(sides) &&
      sides.filter(isObject).map((it) => `${it.negated ? "not " : ""}${plain(it.value)}`).join("; ");
    // The body keeps a refusal's cause, and an answer's status, whatever is erased of the result.
    const isRequired = body.operation === "require";
    const status = isRequired ? (body.outcome ? `refused: ${body.outcome}` : "granted") : body.outcome ?? result.answer?.status;
    const outcome = isRequired ? result[body.outcome ? "reason" : "value"] : values || result.digest;
    const items = absent.slice(3).filter(Boolean);
    return [
      ["Read: ", make("code", body.operation), " ", separated(MAIN_ARGUMENTS.flatMap((it) => (request?.[it] ? words(plain(request[it])) : [])))],
      make(
        "p.quiet", this.otherCase(body),
        `As known at position ${body.position}, valid at ${instant(body.valid_at)}`,
        entry.scope > 0 && ", within some scopes only",
        asked.filter((it) => !isMain(it)).map(([name, it]) => ["; ", words(`${name} ${plain(it)}`)]), ".",
      ),
      absent[1] && this.gap(absent[1], "what was asked is"),
      absent[2] && this.gap(absent[2], "the outcome is"),
      (outcome || status) &&
        make("p.outcome", "Returned: ", outcome && make("b", words(plain(outcome))), badge(status)),
      result.abstained === true && make("p.outcome", "It found nothing that bears on the question."),
      make("ul.plain", this.returned(objects)),
      [...new Set(items)].map((why) => this.gap(why, counted(items.filter((it) => it === why).length, "item"))),
      make("details", make("summary", "The request and the result, as they were logged"),
        make("pre", entry.texts.slice(1).map((it, at) => it ?? `(${absent[at + 1]})`).join("\n\n"))),
    ];
  }

  /** Each claim, passage and whole text in a result, once. */
  returned(objects) {
    const seen = new Set();
    const isNew = (...key) => !seen.has(canonical(key)) && seen.add(canonical(key));
    const isClaim = (it) => "modality" in it && "entry" in it;
    const spoken = new Set(objects.filter(isClaim).map((it) => it.citation));
    const owners = new Map(objects.filter((it) => isObject(it.citation)).map((it) => [it.citation, it]));
    return objects.map((it) => {
      if (isClaim(it)) {
        const entry = this.contents.entries.get(it.entry);
        const said = entry.body ? statement(entry.body) : this.gap(this.contents.absence(entry, 0), `claim ${entry.number} is`);
        return isNew(it.entry) && make("li", make("p", said, badge(it.state)), this.citation(it.citation, entry));
      }
      if (this.contents.proofs.has(it) && !spoken.has(it)) {
        const { labels, reason } = owners.get(it) ?? {};
        const marks = [labels, reason].flat().filter(isText).map(badge);
        return isNew(it.source_id, it.start, it.end) && make("li", this.citation(it, null, marks));
      }
      return "source_id" in it && isText(it.text) && make("li", "The whole text of ", words(plain(it.name)));
    });
  }

  citation(cited, claim, marks = []) {
    if (!isObject(cited)) return null;
    const proved = this.contents.proofs.get(cited);
    const number = proved?.entry.number ?? claim?.body?.source;
    const name = words(plain(cited.source));
    const actor = claim && this.contents.entries.get(claim.actor).body?.name;
    return [
      proved !== undefined && make("blockquote", words(cited.quote)),
      make(
        "p.quiet", number ? link(number, name) : name,
        proved === undefined ? ", with no quote" : `, characters ${plain(cited.start)} to ${plain(cited.end)}`,
        proved === null && [", ", make("span.unproved", "not checked against the source")],
        claim && [`. Entry ${claim.number}`, actor && [", by ", words(actor)], `, ${instant(claim.recorded_at)}`],
        claim?.body?.corrects && [". It is a correction of ", this.mention(claim.body.corrects)],
        marks,
      ),
    ];
  }

  action(body, entry) {
    const reads = separated(body.receipts.map((it) => this.mention(it)));
    const basis = reads.length ? ["It relied on ", reads, "."] : "It names no read that it relied on.";
    return ["Action", this.said(entry, "what was done is"), make("p.quiet", this.otherCase(body), basis)];
  }

  ruling(body, entry) {
    if (body.approves) return [["Approval of ", this.mention(body.approves)], this.said(entry, "the reason is")];
    const others = body.claims.filter((it) => !body.winners.includes(it));
    const isApproved = this.contents.all("ruling").some((it) => it.body.approves === entry.number);
    const bound = (word, time) => isWhole(time) && `It applies ${word} ${instant(time)}. `;
    return [
      body.winners.length ? "Ruling" : "Ruling that chose no side",
      this.said(entry, "the reason is"),
      body.winners.map((it) => make("p", "For ", this.mention(it))),
      others.map((it) => make("p", body.winners.length ? "Not for " : "On ", this.mention(it))),
      make(
        "p.quiet", body.judge && ["Judged by ", words(body.judge), ". "],
        bound("from", body.valid_from), bound("until", body.valid_to),
        body.pending && !isApproved && "It needs a second person’s approval, and this file has none.",
      ),
    ];
  }

  retraction(body, entry) {
    return ["Retraction", this.said(entry, "the reason is"), body.entries.map((it) => make("p", "Of ", this.mention(it)))];
  }

  judgement(body, entry) {
    const names = [named(body.one, body.one_id), " and ", named(body.other, body.other_id)];
    return [["Judgement: ", words(body.verdict)], make("p", "On ", names), this.said(entry, "the reason is")];
  }

  erasure(body, entry) {
    const numbers = new Set([...(body.entries ?? []), ...(body.parts ?? []).map(([number]) => number)]);
    const ours = [...numbers].filter((it) => this.contents.entries.has(it));
    return ["Erasure", make("p", "It took all or part of ", separated(ours.map((it) => this.mention(it))), "."), this.said(entry, "its reason is")];
  }

  source(body, entry) {
    const source = this.contents.sources.get(entry.number);
    const noTitle = body.title === "" && this.contents.absence(entry, source.passages.length + 1);
    const details = [noTitle ? `(title ${noTitle})` : source.title, body.origin, body.speaker, body.time?.split("@")[0]].filter(Boolean);
    const text = make("p.passage", this.passages(source));
    const isLong = source.passages.reduce((sum, it) => sum + (it.characters?.length ?? 0), 0) > 3000;
    return [
      words(body.name),
      make("p.quiet", separated(details.map(words), " · "), !source.length && ". It is a name that claims cite, and has no text."),
      source.length && (isLong ? make("details", make("summary", "Its text"), text) : text),
    ];
  }

  /** A source's text with its quotes marked, and each run of missing passages as one gap. */
  passages(source) {
    const runs = [];
    for (const passage of source.passages) {
      const why = this.contents.absence(source.entry, passage.ordinal);
      if (runs.at(-1)?.why !== why) runs.push({ why, passages: [] });
      runs.at(-1).passages.push(passage);
    }
    return runs.map(({ why, passages }) => {
      if (why) return this.gap(why, counted(passages.length, "passage"));
      const [{ start }, { end }] = [passages[0], passages.at(-1)];
      const characters = passages.flatMap((it) => it.characters);
      const inside = source.quoted.flat().filter((it) => it > start && it < end);
      const cuts = [...new Set([start, end, ...inside])].sort((a, b) => a - b);
      return make("bdi", cuts.slice(1).map((to, at) => {
        const text = characters.slice(cuts[at] - start, to - start).join("");
        const isQuoted = source.quoted.some(([first, last]) => first < to && last > cuts[at]);
        return isQuoted ? make("mark", text) : to === end ? text.trimEnd() : text;
      }));
    });
  }

  file({ name, sha256, size, bytes }) {
    // Of this type it can only be saved, and never opens as a page beside this one.
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    const save = Object.assign(make("a", words(name)), { href, download: name });
    return make("article.card", make("h3", save), make("p.quiet", `${counted(size, "byte")}, SHA-256 `, make("code", sha256)));
  }
}
