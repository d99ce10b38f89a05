// Public keys, signed notes and witnesses' cosignatures, in the C2SP formats.

const ED25519 = 1;
const COSIGNING = 4;
const LAST_SECOND = 253402300799n;

const keyId = async (name, type, material) =>
  toHex(await sha256(utf8(`${name}\n`), [type], material)).slice(0, 8);

/** A key from its text. `type` is that of the signatures that it is to check. */
async function readKey(text, type) {
  const found = /^([^\s+\0-\x1f]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})$/.exec(text.trim());
  const [, name, id, encoded] = found ?? [];
  const raw = found ? fromBase64(encoded) : [];
  // Some witnesses publish their key as a plain one, and cosign with it all the same.
  demand(
    [ED25519, type].includes(raw[0]),
    type === ED25519
      ? "this is not an Ed25519 public key; paste the whole line of the .pub file"
      : "a witness’s key is not Ed25519; check one of any other type with verify-bundle",
  );
  const material = raw.slice(1);
  demand(id === (await keyId(name, raw[0], material)), `the key of ${name} does not match its own id; copy it again`);
  const imported = await crypto.subtle.importKey("raw", material, "Ed25519", false, ["verify"]);
  return {
    text: found[0],
    name,
    id: await keyId(name, type, material),
    material: toHex(material),
    hasSigned: (message, signature) => crypto.subtle.verify("Ed25519", imported, signature, utf8(message)),
  };
}

/** The origin, size and root in a checkpoint's text. */
function readCheckpoint(text) {
  const found = /^([^\n]+)\n(0|[1-9]\d{0,17})\n([A-Za-z0-9+/]{43}=)\n(?:[^\n]+\n)*$/.exec(text);
  demand(found, "the signed note is no checkpoint");
  return { origin: found[1], size: BigInt(found[2]), root: toHex(fromBase64(found[3])) };
}

/** A note's text and its signatures, of which none has been checked. */
function readNote(written, what) {
  const malformed = `the ${what} is not a signed note`;
  const whole = written.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  const end = whole.trimEnd().lastIndexOf("\n\n");
  demand(end > 0 && whole.length <= 100000, malformed);
  const signatures = whole.slice(end + 2).replace(/\n+$/, "").split("\n").map((line) => {
    const found = /^— ([^\s+\0-\x1f]+) (\S+)$/.exec(line);
    demand(found, malformed);
    const raw = fromBase64(found[2]);
    return { name: found[1], id: toHex(raw.slice(0, 4)), data: raw.slice(4) };
  });
  return { text: whole.slice(0, end + 1), signatures };
}

const isBy = (key) => (signature) => signature.name === key.name && signature.id === key.id;

/** A note and its checkpoint, once the key is known to have signed it. */
async function openNote(written, key, what) {
  const note = readNote(written, what);
  const ours = note.signatures.filter(isBy(key));
  demand(ours.length, `the ${what} is not signed by this key of ${key.name}`);
  for (const { data } of ours) {
    demand(await key.hasSigned(note.text, data), `the ${what}’s signature is wrong`);
  }
  return { ...note, ...readCheckpoint(note.text) };
}

/** The key to check a bundle with: the trusted one, or the last that it handed over to. */
async function sealingKey({ rotations, seal }, trusted) {
  let key = trusted;
  for (const { previous, public: next, position, root, signature } of rotations) {
    if (previous !== key.text) continue;
    demand(
      signature !== null,
      `this key was reported lost, so it does not vouch for the next, ${next}; confirm that key with its owner, and check with it`,
    );
    const statement = `claimledger-rotation-1\n${previous}\n${next}\n${position}\n${toBase64(fromHex(root))}\n`;
    demand(await key.hasSigned(statement, fromBase64(signature)), "it has a rotation that the key before did not sign");
    key = await readKey(next, ED25519);
  }
  const signatures = seal === null ? [] : readNote(seal, "seal").signatures;
  demand(
    seal === null || signatures.some(isBy(key)),
    `it is not signed by this key, but in the name of ${signatures[0]?.name}+${signatures[0]?.id}; if the key has been rotated since, ask its owner for that one`,
  );
  return key;
}

/** The instant by which all these witnesses had cosigned, or null if they do not all say. */
async function cosignedBy(note, witnesses) {
  const times = [];
  for (const key of witnesses) {
    const twin = witnesses.find((it) => it.material === key.material && it.name !== key.name);
    demand(!twin, `${key.name} and ${twin?.name} have one key; give one`);
    const theirs = note.signatures.filter(isBy(key));
    demand(theirs.length, `the checkpoint lacks the cosignature of ${key.name}`);
    let [earliest, isSigned] = [0n, false];
    for (const { data } of theirs) {
      const seconds = data.length === 72 ? BigInt(`0x${toHex(data.slice(0, 8))}`) : LAST_SECOND + 1n;
      const message = `cosignature/v1\ntime ${seconds}\n${note.text}`;
      const isRight = seconds <= LAST_SECOND && (await key.hasSigned(message, data.slice(8)));
      // Anyone can add a line in a witness's name, so a wrong one counts for nothing.
      if (!isRight) continue;
      isSigned = true;
      if (seconds && (!earliest || seconds < earliest)) earliest = seconds;
    }
    demand(isSigned, `the checkpoint lacks the cosignature of ${key.name}, and has a line in that name that its key did not sign`);
    times.push(earliest * 1000000n);
  }
  return times.length && times.every(Boolean) ? times.reduce((a, b) => (a > b ? a : b)) : null;
}
