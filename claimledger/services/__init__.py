"""What each public call does. Start with `reads`, which has the table of reads.

reads, requests, receipts   a read, its arguments as plain data, and its receipt and replay
claims, identity, rulings   stating and defining; linking names; ruling on conflicts
doubts                      dismissing or contesting an unread passage or a discrepancy
winners                     which side of a conflict a call or a cell names
queue/                      notes on the queue's items, and settling many at once
ingest/, files              texts, files and tables, through the extractor into the log
memory/                     an agent's conversations, episodes, proposals and feedback
embedder, embeddings        the optional model, and logging its vectors
proofs, bundles, report     verifying, proving and exporting; a case's file; the examiner's page
keys, checkpoints/          signing keys; signing, with timestamps and witnesses
whole_files                 reading a small file, and creating a new one
disclosure                  all that is held on a person, for their request
erasure                     erasing, with the holds and retention classes that govern it
retention                   the notes that say when a class has not taken
tokens, repeats             the server's bearer tokens; making a retried write happen once
telemetry                   the span, duration and log record of each call
admin                       opening, upgrading, rebuilding, backing up and restoring
arguments, thread_pools     the types of calls' options; the threads of the async twins
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
