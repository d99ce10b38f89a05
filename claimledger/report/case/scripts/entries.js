// A bundle's form, and each entry's commitments and proof. docs/format.md specifies them.

const FIRST_FORMAT = "claimledger-bundle-1";
const isHash = matching(/^[0-9a-f]{64}$/);
// From the year 1 to the year 9999.
const isInstant = (it) => isWhole(it) && it >= -62135596800000000n && it < 253402300800000000n;
const isNumbers = listOf(isCount);
const isCommitted = exactly({
  text: orNull((it) => isText(it) && !it.includes("\0")),
  salt: orNull(matching(/^[0-9a-f]{32}$/)),
  commitment: isHash,
});
const isLine = exactly({
  version: (it) => it === 1 || it === 2,
  number: isCount,
  kind: isText,
  recorded_at: isInstant,
  imported_at: orNull(isInstant),
  ends_write: isFlag,
  actor: isCount,
  scope: optional(isWhole),
  body: isCommitted,
  parts: listOf(isCommitted),
});
const isRotation = exactly({
  previous: isText, public: isText, position: isCount, root: isHash, signature: orNull(isText),
});
const isBundle = exactly({
  format: matching(/^claimledger-bundle-[12]$/),
  checkpoint: isText,
  seal: optional(isText),
  receipt: optional(isCount),
  reference: optional(isText),
  quotes_only: (it) => it === undefined || isFlag(it),
  later: optional(exactly({ position: isCount, root: isHash, proof: listOf(isHash) })),
  rotations: (it) => it === undefined || listOf(isRotation)(it),
  entries: listOf(exactly({ entry: isLine, proof: listOf(isHash) })),
});

const maybeText = optional(isText);
// The kinds that a bundle can hold, with the fields that are checked or shown.
const BODIES = new Map(Object.entries({
  definition: { defines: isText, name: maybeText },
  source: {
    name: isText, origin: isText, text: maybeText, title: maybeText, time: maybeText,
    speaker: maybeText, sha256: maybeText, passages: optional(isNumbers),
  },
  claim: {
    source: isCount, subject: isText, predicate: isText, value: isText, subject_id: maybeText,
    value_id: maybeText, negated: optional(isFlag), modality: maybeText, valid_from: maybeText,
    valid_to: maybeText, seen_at: maybeText, span: optional(pairOf(isCount, isCount)), quote: maybeText,
    corrects: optional(isCount),
    qualifiers: optional((it) => isObject(it) && Object.values(it).every(isText)),
  },
  ruling: {
    claims: isNumbers, winners: isNumbers, judge: maybeText, pending: optional(isFlag),
    approves: optional(isCount), valid_from: optional(isInstant), valid_to: optional(isInstant),
  },
  retraction: { entries: isNumbers },
  judgement: { verdict: isText, one: isText, other: isText, one_id: maybeText, other_id: maybeText },
  receipt: {
    operation: isText, position: isCount, known_at: isInstant, valid_at: isInstant, claims: isNumbers,
    sources: isNumbers, lists: listOf(pairOf(isText, isCount)), reference: maybeText, outcome: maybeText,
  },
  action: { receipts: isNumbers, reference: maybeText },
  erasure: { entries: optional(isNumbers), parts: optional(listOf(pairOf(isCount, isCount))) },
  original: { name: isText, sha256: isHash, size: isCount, sources: isNumbers, split: optional(isFlag) },
}));

function readBundle(text) {
  const file = parse(text);
  demand(isBundle(file), "this is not a bundle");
  const bundle = { seal: null, receipt: null, reference: null, quotes_only: false, later: null, rotations: [], ...file };
  demand((bundle.receipt === null) !== (bundle.reference === null), "it must name one receipt or one case");
  const isLater = bundle.seal !== null || bundle.reference !== null || bundle.quotes_only || bundle.later || bundle.rotations.length;
  demand(bundle.format !== FIRST_FORMAT || !isLater, "it has a field that its format lacks");
  return bundle;
}

/** The hash that a bundle's seal signs. It fixes which entries and texts the bundle has. */
async function contentsHash(bundle, root) {
  const listed = bundle.entries.map(({ entry }) => [
    entry.number,
    [entry.body, ...entry.parts].flatMap((it, ordinal) => (it.text === null ? [ordinal] : [])),
  ]);
  const contents = [root, bundle.receipt, bundle.reference, bundle.quotes_only, listed];
  const { later, rotations } = bundle;
  if (later || rotations.length) {
    const listing = (it) => [it.previous, it.public, it.position, it.root, it.signature];
    contents.push(later && [later.position, later.root], rotations.map(listing));
  }
  return toHex(await sha256(utf8(canonical(contents))));
}

function leafOf(line) {
  const { version, number, kind, recorded_at, imported_at, ends_write, actor, scope } = line;
  const hashes = [line.body, ...line.parts].map((it) => it.commitment);
  const fields = [version, number, kind, recorded_at, imported_at, ends_write, actor, hashes];
  return sha256([0], utf8(canonical((scope ?? null) === null ? fields : [...fields, scope])));
}

/** For each step from a leaf up to the root, whether the sibling is on the left. */
function sidesOf(index, size) {
  const sides = [];
  while (size > 1n) {
    const half = 1n << BigInt((size - 1n).toString(2).length - 1);
    sides.unshift(index >= half);
    [index, size] = index >= half ? [index - half, size - half] : [index, half];
  }
  return sides;
}

/** Whether an RFC 6962 consistency proof shows that the later tree extends the old one. */
async function isConsistent(old, later, proof) {
  if (!(old.size > 0n && old.size < later.size)) return old.size === later.size && !proof.length && old.root === later.root;
  // It starts from the old tree's last peak, and climbs as an inclusion proof does.
  const peak = old.size & -old.size;
  const [first, ...siblings] = (peak === old.size ? [old.root, ...proof] : proof).map(fromHex);
  const sides = sidesOf(old.size - 1n, later.size).slice(peak.toString(2).length - 1);
  if (!first || siblings.length !== sides.length) return false;
  let [before, after] = [first, first];
  for (const [step, sibling] of siblings.entries()) {
    if (sides[step]) before = await sha256([1], sibling, before);
    after = await (sides[step] ? sha256([1], sibling, after) : sha256([1], after, sibling));
  }
  return toHex(before) === old.root && toHex(after) === later.root;
}

/** Whether an RFC 6962 inclusion proof leads from this entry to the checkpoint's root. */
async function isIncluded(line, proof, { size, root }) {
  const index = BigInt(line.number) - 1n;
  if (index < 0n || index >= size) return false;
  const siblingsOnLeft = sidesOf(index, size);
  if (siblingsOnLeft.length !== proof.length) return false;
  let hash = await leafOf(line);
  for (const [step, sibling] of proof.map(fromHex).entries()) {
    hash = await (siblingsOnLeft[step] ? sha256([1], sibling, hash) : sha256([1], hash, sibling));
  }
  return toHex(hash) === root;
}

async function isAsCommitted({ text, salt, commitment }) {
  if (text === null || salt === null) return text === salt;
  return toHex(await sha256(fromHex(salt), utf8(text))) === commitment;
}

/** By number, each entry with its body parsed, once it is known to be under the root. */
async function provedEntries(bundle, checkpoint) {
  const entries = new Map();
  const { later } = bundle;
  const grown = later ? { size: BigInt(later.position), root: later.root } : checkpoint;
  demand(!later || (await isConsistent(checkpoint, grown, later.proof)), "its later entries are not of the log that was signed");
  let last = 0;
  for (const { entry: line, proof } of bundle.entries) {
    const { number, kind } = line;
    const pieces = [line.body, ...line.parts];
    // Nothing of the case itself may borrow the checkpoint's date.
    const isLater = number > checkpoint.size && ["erasure", "definition"].includes(kind);
    demand(await isIncluded(line, proof, isLater ? grown : checkpoint), `entry ${number} is not in the signed log`);
    demand(
      bundle.format !== FIRST_FORMAT || line.version === 1,
      `entry ${number} is too new for a bundle of the first format, so its seal has been removed`,
    );
    demand(number > last, `entry ${number} is repeated, or out of order`);
    const intact = await Promise.all(pieces.map(isAsCommitted));
    demand(intact.every(Boolean), `entry ${number} does not match its commitments`);
    // `texts` has the body's at 0, and each part's at its ordinal.
    const texts = pieces.map((it) => it.text);
    const entry = { ...line, texts, body: texts[0] === null ? null : parse(texts[0]) };
    demand(BODIES.has(kind) && (texts[0] === null || isWellFormed(entry)), `entry ${number} is not a valid ${kind}`);
    entries.set(number, entry);
    last = number;
  }
  return entries;
}

function isWellFormed({ kind, number, body, texts }) {
  if (!having(BODIES.get(kind))(body)) return false;
  const parts = texts.slice(1);
  if (kind === "action") return parts.length === 1;
  if (kind === "receipt") {
    const items = body.lists.reduce((sum, [, length]) => sum + length, 0);
    const [request, frame] = parts.slice(0, 2).map((it) => (it === null ? undefined : parse(it)));
    return (
      body.position < number && parts.length === items + 2 &&
      (request === undefined || isObject(request)) &&
      (frame === undefined || having({ result: isObject, digest: isText })(frame))
    );
  }
  if (kind !== "source") return true;
  const lengths = body.passages ?? [];
  if (!lengths.length) return !parts.length;
  const hashes = parts.length - lengths.length - (body.title === "");
  return (
    !isText(body.text) && !isText(body.sha256) && (hashes === 0 || hashes === 1) &&
    lengths.every((length, at) => length > 0 && (parts[at] === null || [...parts[at]].length === length))
  );
}
