// A strict reader of JSON. The browser's own rounds a large integer, and takes the last of two keys.

/** Why a bundle or a key is refused, in words for the examiner. */
class Fault extends Error {}

function demand(condition, message) {
  if (!condition) throw new Fault(message);
}

/** A number with a fraction or an exponent. It never passes for an integer. */
class Real {
  constructor(text) {
    this.text = text;
  }
}

const isObject = (it) => typeof it === "object" && it !== null && Object.getPrototypeOf(it) === null;

/** Objects have no prototype, and an integer that a number cannot hold is a BigInt. */
function parse(text) {
  const token = /[ \t\n\r]*(?:([[\]{}:,"])|(true|false|null)|(-?(?:0|[1-9]\d*))((?:\.\d+)?(?:[eE][+-]?\d+)?))/y;
  const stop = /["\\]/g;
  const malformed = "it is not JSON";
  let at = 0;

  function next() {
    token.lastIndex = at;
    const found = token.exec(text);
    demand(found, malformed);
    at = token.lastIndex;
    return found;
  }

  function string() {
    const start = at - 1;
    for (let found; found?.[0] !== '"'; ) {
      stop.lastIndex = at;
      demand((found = stop.exec(text)), malformed);
      at = stop.lastIndex + (found[0] === "\\");
    }
    let read;
    try {
      read = JSON.parse(text.slice(start, at));
    } catch {
      throw new Fault(malformed);
    }
    // It would be hashed as U+FFFD, and so pass for another text.
    demand(read.isWellFormed(), "it has half of a character");
    return read;
  }

  function members(closing, read) {
    let found = next();
    if (found[1] === closing) return;
    for (;;) {
      read(found);
      found = next();
      if (found[1] === closing) return;
      demand(found[1] === ",", malformed);
      found = next();
    }
  }

  function value([, mark, word, whole, rest], depth) {
    demand(depth < 200, "it is nested too deeply");
    if (word) return JSON.parse(word);
    if (rest) return new Real(whole + rest);
    if (whole) return Number.isSafeInteger(Number(whole)) ? Number(whole) : BigInt(whole);
    if (mark === '"') return string();
    if (mark === "[") {
      const list = [];
      members("]", (found) => list.push(value(found, depth + 1)));
      return list;
    }
    demand(mark === "{", malformed);
    const object = Object.create(null);
    members("}", (found) => {
      demand(found[1] === '"', malformed);
      const key = string();
      demand(!(key in object), "an object has a key twice");
      demand(next()[1] === ":", malformed);
      object[key] = value(next(), depth + 1);
    });
    return object;
  }

  const read = value(next(), 0);
  demand(/^[ \t\n\r]*$/.test(text.slice(at)), malformed);
  return read;
}

/** The canonical form of a list, in which there is no object. */
function canonical(data) {
  if (Array.isArray(data)) return `[${data.map(canonical).join(",")}]`;
  return typeof data === "bigint" ? String(data) : JSON.stringify(data);
}

/** Every object in the data, at any depth. */
function* objectsIn(data) {
  if (isObject(data)) yield data;
  if (isObject(data) || Array.isArray(data)) {
    for (const [key, inner] of Object.entries(data)) {
      // Their keys are the caller's, and can be any of ours.
      if (key !== "qualifiers" && key !== "tags") yield* objectsIn(inner);
    }
  }
}

// A shape is a function that says whether some data has it.
const isText = (it) => typeof it === "string";
const isFlag = (it) => typeof it === "boolean";
const isWhole = (it) => Number.isSafeInteger(it) || typeof it === "bigint";
const isCount = (it) => Number.isSafeInteger(it) && it >= 0;
const matching = (pattern) => (it) => isText(it) && pattern.test(it);
const orNull = (shape) => (it) => it === null || shape(it);
const optional = (shape) => (it) => it === undefined || it === null || shape(it);
const listOf = (shape) => (it) => Array.isArray(it) && it.every(shape);
const pairOf = (first, second) => (it) =>
  Array.isArray(it) && it.length === 2 && first(it[0]) && second(it[1]);
const having = (fields) => (it) =>
  isObject(it) && Object.entries(fields).every(([name, shape]) => shape(it[name]));
const exactly = (fields) => (it) =>
  having(fields)(it) && Object.keys(it).every((name) => Object.hasOwn(fields, name));
