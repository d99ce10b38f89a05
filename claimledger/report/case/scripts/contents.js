// What a bundle's entries must agree on. ledger/verify/bundles/check.py does the same.

// How far the ledger's clock and a witness's may differ.
const SKEW = 300000000n;
const CLAIM_DEFAULTS = {
  subject: null, subject_id: null, predicate: null, value: null, value_id: null,
  value_type: "entity", negated: false, modality: "stated", confidence: 100, rule: null,
};

/** A source, of which a bundle may have all, some passages, or not even the body. */
class Source {
  constructor(entry) {
    const { body, texts } = entry;
    const isCut = Boolean(body?.passages?.length);
    // Spans count code points, and a string's own offsets do not.
    const characters = (text) => (isText(text) ? [...text] : null);
    const whole = characters(body?.text);
    const lengths = isCut ? body.passages : whole ? [whole.length] : [];
    this.entry = entry;
    this.length = 0;
    this.passages = lengths.map((length, at) => ({
      ordinal: isCut ? at + 1 : 0,
      start: this.length,
      end: (this.length += length),
      characters: isCut ? characters(texts[at + 1]) : whole,
    }));
    const rest = texts.slice(lengths.length + 1);
    this.title = isCut && body.title === "" ? rest.shift() : body?.title;
    this.sha256 = isCut ? rest[0] : body?.sha256;
    this.quoted = [];
  }

  /** Whether this span of its text is the quote. Null if the bundle lacks any of the span. */
  says(quote, start, end) {
    if (!this.entry.body) return null;
    if (!(isCount(start) && isCount(end) && start < end && end <= this.length)) return false;
    const under = this.passages.filter((it) => it.start < end && it.end > start);
    if (under.some((it) => !it.characters)) return null;
    const pieces = under.map((it) => it.characters.slice(Math.max(start - it.start, 0), end - it.start));
    return pieces.flat().join("") === quote;
  }
}

/** Whether a claim in a result says what its entry does. */
function agrees(shown, logged, source) {
  const claim = logged.corrects ? { ...logged, rule: "correction" } : logged;
  const cited = shown.citation;
  const sorted = (it) => Object.entries(it).sort(([a], [b]) => (a < b ? -1 : 1));
  return (
    isObject(cited) && isObject(shown.qualifiers) &&
    Object.entries(CLAIM_DEFAULTS).every(([name, usual]) => (shown[name] ?? null) === (claim[name] ?? usual)) &&
    ["valid_from", "valid_to", "seen_at"].every((name) => (shown[name] ?? null) === (claim[name]?.split("@")[0] ?? null)) &&
    canonical(sorted(shown.qualifiers)) === canonical(sorted(claim.qualifiers ?? {})) &&
    canonical([cited.start ?? null, cited.end ?? null, cited.quote ?? null]) ===
      canonical([...(claim.span ?? [null, null]), claim.quote ?? null]) &&
    (!source || source.name === cited.source)
  );
}

/** The entries of a bundle, once they have been found to agree. */
class Contents {
  constructor(bundle, entries) {
    this.bundle = bundle;
    this.entries = entries;
    this.erased = new Set(this.all("erasure").flatMap(({ body }) =>
      [...(body.entries ?? []), ...(body.parts ?? [])].map(String)));
    this.sources = new Map([...entries.values()]
      .filter((it) => it.kind === "source").map((it) => [it.number, new Source(it)]));
    // For each citation that was shown: the source that is proved to have it, or null.
    this.proofs = new Map();
    this.checkSubject();
    for (const entry of this.all("claim")) this.checkClaim(entry);
    this.reads = new Map(this.all("receipt").map((it) => [it.number, this.read(it)]));
    for (const entry of entries.values()) this.needed(entry.actor, "definition");
  }

  /** The entries of a kind that have their bodies. */
  all(kind) {
    return [...this.entries.values()].filter((it) => it.kind === kind && it.body);
  }

  /** The body of an entry that must be in the bundle. Null if it is erased or withheld. */
  needed(number, kind) {
    demand(this.entries.get(number)?.kind === kind, `the ${kind} at entry ${number} is left out`);
    return this.entries.get(number).body;
  }

  /** Why a piece of an entry is missing, or null if it is not. */
  absence({ number, texts }, ordinal) {
    if (texts[ordinal] !== null) return null;
    if (this.bundle.format === FIRST_FORMAT) return "erased or withheld";
    return this.erased.has(`${number}`) || this.erased.has(`${number},${ordinal}`) ? "erased" : "withheld";
  }

  checkSubject() {
    const { receipt, reference, format } = this.bundle;
    const both = [...this.all("receipt"), ...this.all("action")];
    if (receipt !== null) demand(this.needed(receipt, "receipt"), "the receipt has no content");
    const isOwn = (it) => (receipt === null ? it.body.reference === reference : it.number === receipt);
    const own = new Set(both.filter(isOwn).map((it) => it.number));
    demand(own.size, "nothing in the bundle has its reference");
    const reliedOn = new Set(this.all("action").filter(isOwn).flatMap((it) => it.body.receipts));
    for (const number of reliedOn) this.needed(number, "receipt");
    for (const { number, kind, body } of format === FIRST_FORMAT ? [] : both) {
      const isLedTo = kind === "action" && body.receipts.some((it) => own.has(it));
      demand(own.has(number) || reliedOn.has(number) || isLedTo, `entry ${number} belongs to another case`);
    }
  }

  checkClaim({ number, body }) {
    this.needed(body.source, "source");
    if (!body.span && !isText(body.quote)) return;
    const says = this.sources.get(body.source).says(body.quote, ...(body.span ?? []));
    demand(says !== false, `claim ${number} misquotes its source`);
  }

  /** A receipt's request and result, with its claims and quotes checked. */
  read({ number, body, texts }) {
    for (const source of body.sources) this.needed(source, "source");
    const claims = new Map(body.claims.map((it) => [it, this.needed(it, "claim")]));
    const [request, frame, ...items] = texts.slice(1).map((it) => (it === null ? null : parse(it)));
    const result = frame?.result ?? Object.create(null);
    for (const [name, length] of body.lists) result[name] = items.splice(0, length);
    const objects = [...objectsIn(result)];
    const ownSource = new Map();
    for (const shown of objects.filter((it) => "modality" in it && "entry" in it)) {
      demand(claims.has(shown.entry), `receipt ${number} shows a claim it lacks`);
      const claim = claims.get(shown.entry);
      if (!claim) continue;
      const source = this.sources.get(claim.source);
      demand(agrees(shown, claim, source.entry.body), `receipt ${number} differs from the claim at entry ${shown.entry}`);
      ownSource.set(shown.citation, [source]);
    }
    for (const cited of objects.filter((it) => "source_id" in it && it.quote)) {
      demand(isText(cited.source) && isText(cited.quote), `receipt ${number} has a quote that is no text`);
      // An id is a hash of the whole text, which may not be here, so it goes by the name.
      const sources = ownSource.get(cited) ??
        [...this.sources.values()].filter(({ entry }) => !entry.body || entry.body.name === cited.source);
      const found = sources.map((it) => it.says(cited.quote, cited.start, cited.end));
      demand(!found.length || found.some((it) => it !== false), `a quote is not in ${cited.source}`);
      const source = sources[found.indexOf(true)] ?? null;
      source?.quoted.push([cited.start, cited.end]);
      this.proofs.set(cited, source);
    }
    return { request, result, objects };
  }

  /** The kept files, each checked against its hash and its source's. */
  async originals() {
    const files = [];
    for (const { number, body, texts } of this.all("original")) {
      for (const source of body.sources) this.needed(source, "source");
      const bytes = joinBytes(texts.slice(1).map((it) => fromBase64(it ?? "")));
      const isLogged = body.split || body.sources.some((it) => this.sources.get(it).sha256 === body.sha256);
      const isIntact = bytes.length === body.size && toHex(await sha256(bytes)) === body.sha256;
      demand(isLogged && isIntact, `entry ${number} is not the file that its source was read from`);
      files.push({ ...body, bytes });
    }
    return files;
  }
}

const isUnsigned = (bundle) => !bundle.checkpoint.includes("\n\n");

/** Check that a bundle that nobody signed agrees with its own root. That proves nothing. */
async function checkUnsigned(bundle) {
  const contents = new Contents(bundle, await provedEntries(bundle, readCheckpoint(bundle.checkpoint)));
  return { contents, files: await contents.originals() };
}

/** Check a bundle against a key and any witnesses' keys. Throws a `Fault` unless all is well. */
async function checkBundle(bundle, keyText, witnessTexts) {
  const trusted = await readKey(keyText, ED25519);
  const witnesses = await Promise.all(witnessTexts.map((it) => readKey(it, COSIGNING)));
  demand(!isUnsigned(bundle), "it was written with no key, so it proves nothing; ask for a signed one");
  const key = await sealingKey(bundle, trusted);
  const checkpoint = await openNote(bundle.checkpoint, key, "checkpoint");
  const existedBy = await cosignedBy(checkpoint, witnesses);
  const entries = await provedEntries(bundle, checkpoint);
  const contents = new Contents(bundle, entries);
  const files = await contents.originals();
  for (const { number, recorded_at, imported_at } of existedBy === null ? [] : entries.values()) {
    const isInTime = [recorded_at, imported_at ?? 0].every((it) => it <= existedBy + SKEW);
    demand(isInTime || number > checkpoint.size, `entry ${number} is dated after the witnesses had seen it; one of the clocks is wrong`);
  }
  if (bundle.format !== FIRST_FORMAT) {
    demand(bundle.seal !== null, "its seal has been removed");
    const seal = await openNote(bundle.seal, key, "seal");
    demand(
      seal.origin === "claimledger bundle" && seal.size === BigInt(entries.size) &&
        seal.root === (await contentsHash(bundle, checkpoint.root)),
      "it is not as it was sealed: an entry or a text has been taken out or put in",
    );
  }
  // An earlier key of the ledger's is no third party, and its signature adds nothing.
  const isRetired = (it) => bundle.rotations.some(({ previous }) => previous.startsWith(`${it.name}+${it.id}+`));
  const unchecked = checkpoint.signatures.filter((it) => !isRetired(it) && ![key, ...witnesses].some((each) => isBy(each)(it)));
  return { contents, files, trusted, key, checkpoint, witnesses, existedBy, unchecked };
}
