"""The third parties that a caller has named, and asking them all at once under one deadline."""

import asyncio
import warnings
from collections.abc import Awaitable, Mapping
from concurrent.futures import Future
from threading import Thread
from typing import Any, NamedTuple

from cryptography.x509 import Certificate
from httpx2 import URL

from claimledger.errors import Error, InputError, ThirdPartyError, VerificationError
from claimledger.ledger.log.checkpoints import LONGEST_NOTE, Note, Signature
from claimledger.ledger.log.cosignatures import WitnessKey
from claimledger.ledger.log.timestamps import read_certificates
from claimledger.ledger.verify.attestations import listed, read_quorum, read_witness_keys
from claimledger.model.checks import shown
from claimledger.services.checkpoints import authority, witness
from claimledger.services.checkpoints.exchange import check_url, label
from claimledger.services.checkpoints.subject import Subject

_SECONDS, _MOST_SECONDS = 10, 3600
_Answer = list[Signature] | Error


class Parties(NamedTuple):
    """The addresses to ask, what to check their answers with, and how long they have."""

    timestamp: URL | None
    trusted: list[Certificate]
    witnesses: list[URL]
    keys: list[WitnessKey]
    quorum: int
    timeout: float

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Parties":
        """Read `SigningOptions`, before anything is signed or sent."""
        url, certificates = options.get("timestamp"), options.get("authority")
        addresses = listed(options.get("witnesses"), "witnesses")
        witnesses = list(dict.fromkeys(check_url(each, "a witness") for each in addresses))
        keys = read_witness_keys(options.get("witness_keys"))
        if certificates is not None and url is None:
            raise InputError("an authority's certificate checks a timestamp; give its address too")
        if keys and not witnesses:
            raise InputError("a witness's key checks a cosignature; give its address too")
        quorum = read_quorum(options.get("quorum"), len(witnesses), "their addresses")
        quorum = quorum or len(witnesses)
        if not keys and quorum < len(witnesses):
            raise InputError(
                "only a cosignature that is checked counts toward a quorum; "
                "give the witnesses' keys too, or no quorum"
            )
        if 0 < len({key.name for key in keys}) < quorum:
            raise InputError(f"{quorum} witnesses must cosign; give the key of each, or of none")
        timeout = _SECONDS if options.get("timeout") is None else options["timeout"]
        if type(timeout) not in (int, float) or not 0 < timeout <= _MOST_SECONDS:
            raise InputError(f"timeout is {shown(timeout)}; use seconds, up to {_MOST_SECONDS}")
        timestamp = None if url is None else check_url(url, "the timestamp's address")
        trusted = [] if certificates is None else read_certificates(certificates)
        return cls(timestamp, trusted, witnesses, keys, quorum, timeout)

    def ask(self, subject: Subject) -> tuple[Signature, ...]:
        """Their signature lines. Raises unless the authority, and a quorum, have given theirs."""
        if not (self.timestamp or self.witnesses):
            return ()
        # The caller may have an event loop of its own. And a look-up of a name cannot be
        # cancelled, so the answers are handed over without waiting for the loop to close.
        outcome: Future[list[_Answer]] = Future()
        Thread(target=asyncio.run, args=[self._ask_all(subject, outcome)], daemon=True).start()
        answers = outcome.result()
        stamp = answers.pop() if self.timestamp else []
        lines = self._quorum_of(answers)
        if isinstance(stamp, Error):
            raise stamp
        if (
            len(Note(subject.note.text, (*subject.note.signatures, *lines, *stamp)).written)
            > LONGEST_NOTE
        ):
            raise ThirdPartyError(
                "the answers are too long for one checkpoint; ask fewer witnesses"
            )
        return (*lines, *stamp)

    async def _ask_all(self, subject: Subject, outcome: Future[list[_Answer]]) -> None:
        asked = [
            self._answer(f"the witness at {label(url)}", witness.cosign(url, subject, self.keys))
            for url in self.witnesses
        ]
        if url := self.timestamp:
            stamp = authority.timestamp(url, subject, self.trusted)
            asked.append(self._answer(f"the authority at {label(url)}", stamp))
        try:
            outcome.set_result(await asyncio.gather(*asked))
        except BaseException as error:  # the caller waits, and must be told of any end
            outcome.set_exception(error)

    async def _answer(self, who: str, asked: Awaitable[list[Signature]]) -> _Answer:
        try:
            return await asyncio.wait_for(asked, self.timeout)
        except TimeoutError:
            late = f"it had not answered after {self.timeout:g} s; try later, or allow longer"
            return ThirdPartyError(f"{who}: {late}")
        except (ThirdPartyError, VerificationError) as error:
            return type(error)(f"{who}: {error}")

    def _quorum_of(self, answers: list[_Answer]) -> list[Signature]:
        """The witnesses' lines. With keys a quorum must have signed, and with none all answered."""
        faults = [each for each in answers if isinstance(each, Error)]
        lines: list[Signature] = []
        addresses: dict[str, list[URL]] = {}
        for url, answer in zip(self.witnesses, answers, strict=True):
            if not isinstance(answer, Error):
                lines += answer
                for name in dict.fromkeys(line.name for line in answer):
                    addresses.setdefault(name, []).append(url)
        # Which of two addresses is the witness cannot be told, so neither is preferred or blamed.
        faults += [
            ThirdPartyError(
                f"{' and '.join(map(label, urls))} each answered as {shown(name)}; "
                + ("give each witness once" if self.keys else "give its key, to tell them apart")
            )
            for name, urls in addresses.items()
            if len(urls) > 1
        ]
        if len(addresses) < self.quorum or (faults and not self.keys):
            is_fork = any(isinstance(each, VerificationError) for each in faults)
            raise (VerificationError if is_fork else ThirdPartyError)(
                ". And ".join(map(str, faults))
            )
        for fault in faults:
            warnings.warn(f"the checkpoint has its quorum, but {fault}", stacklevel=2)
        return list(dict.fromkeys(lines))
