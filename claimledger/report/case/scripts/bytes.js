// Bytes, their encodings and their hash.

const encoder = new TextEncoder();
const utf8 = (text) => encoder.encode(text);
const toHex = (bytes) => Array.from(bytes, (it) => it.toString(16).padStart(2, "0")).join("");
const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (it) => parseInt(it, 16));

const toBase64 = (bytes) => btoa(String.fromCharCode(...bytes));

function fromBase64(text) {
  demand(text.length % 4 === 0 && !/[^A-Za-z0-9+/]/.test(text.replace(/==?$/, "")), "it has bad base64");
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}

function joinBytes(pieces) {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}

const sha256 = async (...pieces) =>
  new Uint8Array(await crypto.subtle.digest("SHA-256", joinBytes(pieces)));
