"""What claimledger knows of English: dates, verbs and word lists. Pure.

`memo` remembers what a function gives for each word.

Before changing a list, see which kind it is:

- Frozen into the search index: the upper-case lists of `index_words`, `dates.words` and
  `dates.context`, and `dates.holidays.HOLIDAYS`. `ledger/textindex/vocabulary.py` hashes them, so a
  change outdates every stored index. If other code in `dates` comes to read a date otherwise, raise
  `EDITION` there.

- In the rules' hash: the files in words/, which `lexicon` reads. A change is logged as new rules.
  `verbs`, `dates` and `markup` decide claims too, but are not in that hash: if a change to them
  alters any claim, raise `_GRAMMAR` in `extract/rules/book.py`.

- Free: the lists of `questions`, `messages`, `typed` and `topics`, and the classes of
  words/discrepancies.toml, whose names start with `discrepancy_`. They are in no hash and decide
  nothing that is stored, but they change what reads find, so raise those reads' versions.
  Those of `word_names` change only what an erasure finds.
"""
