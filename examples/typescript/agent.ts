// An agent's turn from TypeScript, with every argument and reply typed by the server's own schema.
//
//   export CLAIMLEDGER_URL=http://127.0.0.1:8420
//   export CLAIMLEDGER_TOKEN=$(claimledger token add shop --role writer --scope 'user/*')
//   curl -H "Authorization: Bearer $CLAIMLEDGER_TOKEN" $CLAIMLEDGER_URL/openapi.json > openapi.json
//   npm ci && npm start

import createClient from "openapi-fetch";
import type { paths } from "./schema.js";

const api = createClient<paths>({
  baseUrl: process.env.CLAIMLEDGER_URL,
  headers: { Authorization: `Bearer ${process.env.CLAIMLEDGER_TOKEN}` },
});
const params = { path: { ledger: "default" } };
const scope = "user/8f3a";
const user = "Ana Roe";
const ticket = `ticket-${crypto.randomUUID()}`;

/** The parameters of a write. Sent again with the same key, it would not be made again. */
function once(step: string) {
  return { ...params, header: { "Idempotency-Key": `${ticket}/${step}` } };
}

function resultOf<Result>({ data, error }: { data?: Result; error?: { detail: string } }): Result {
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

async function turn(number: number, said: string): Promise<void> {
  resultOf(
    await api.POST("/v1/ledgers/{ledger}/remember", {
      params: once(`turn ${number}`),
      body: { scope, user, thread: ticket, messages: [{ role: "user", content: said }] },
    }),
  );
  // `context.prompt` is what a model would be shown.
  const context = resultOf(
    await api.POST("/v1/ledgers/{ledger}/context", {
      params,
      body: { scope, user, thread: ticket, question: said, reference: ticket, prompt: true },
    }),
  );
  const { data: home, error } = await api.POST("/v1/ledgers/{ledger}/require", {
    params,
    body: { scope, subject: user, predicate: "residence", reference: ticket },
  });
  if (error && error.type !== "urn:claimledger:refused") throw new Error(error.detail);

  const doubt = error?.answer?.unread[0]?.citation.quote ?? error?.detail;
  const action = home ? `sent a card to ${home.value}` : `held the card back: ${doubt}`;
  const receipts = [context.receipt, home?.receipt ?? error?.receipt ?? null];
  resultOf(
    await api.POST("/v1/ledgers/{ledger}/record", {
      params: once(`action ${number}`),
      body: { scope, action, receipts, reference: ticket },
    }),
  );
  console.log(action);
}

await turn(1, "I live in Leeds. Please send me a new card.");
await turn(2, "We packed up the house and left town.");
