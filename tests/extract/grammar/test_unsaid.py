"""Words that stand in a text, and that its writer does not assert."""

import pytest

from claimledger.extract.grammar.syntax.sentences import setting_at
from support.extracted import stated

PORTO, GHENT = "Ana Roe lives in Porto.", "Lev Marsh lives in Ghent."
LEV = ["Lev Marsh: Ghent"]


@pytest.mark.parametrize(
    "form",
    [
        "~~{}~~",
        "~{}~",
        "~~It was so.\n{}\nAnd more.~~",
        "~~It was so.\n\n{}~~",
        "<s>{}</s>",
        "<DEL datetime='2024'>It was so.\n\n{}</DEL>",
        "<strike><b>{}</b></strike>",
        '<span style="text-decoration: line-through"><span>So.</span> {}</span>',
        "<s>{}",
        "{{--{}--}}",
        "Run:\n  ~~~\n  {}\n  ~~~",
        "1. Run:\n\n   ~~~\n   {}\n   ~~~",
        "- Run:\n  ```text\n  {}",
        "```markdown\nText\n```text\n{}\n```\nMia Chen lives in York.\n```",
        "```markdown\nText\n```\n{}\n```\nMia Chen lives in York.\n```",
        "Try this: ```\n{}\n```",
        "• ```\n  {}\n  ```",
    ],
)
def test_struck_words_and_code_give_no_claim(form):
    text = f"{form.format(PORTO)}\n\n{GHENT}"
    assert stated(text) == LEV
    assert setting_at(text, text.index("Ana")).is_unsaid


def test_a_stroke_through_each_letter_strikes_a_word_out():
    struck = "".join(f"{letter}\u0336" for letter in "Porto")
    assert stated(f"Lev Marsh lives in {struck} Ghent.") == LEV


def test_a_tilde_before_a_figure_strikes_nothing():
    assert stated(f"It is ~5 km off. {GHENT} It takes ~20 minutes.") == LEV


@pytest.mark.parametrize(
    ("empty", "ticked"), [("☐", "☒"), ("□", "■"), ("[ ]", "[x]"), ("( )", "(X)"), ("○", "◉")]
)
@pytest.mark.parametrize(
    "form",
    [
        "{0} {porto}\n{1} {ghent}",
        "- {1} {ghent}\n- {0} {porto}",
        "{porto} {0}\n{ghent} {1}",
        "{0} {porto} {1} {ghent}",
        "{ghent} {1} {porto} {0}",
        "Lev Marsh lives in {0} Porto {1} Ghent {0} York",
        "Name: Lev Marsh\nResidence: {0} Porto {1} Ghent",
        "Name: Lev Marsh\nResidence: Porto {0} Ghent {1}",
        "| {0} | {porto} |\n| {1} | {ghent} |",
        "{porto} {0} Yes {1} No\n{ghent} {1} Yes {0} No",
        "{porto} Yes {0} No {1}\n{ghent} Yes {1} No {0}",
        "{porto}\n{0} Yes {0} No\n\n{ghent}\n{1} Yes\n{0} No",
        "{0} It is hereby declared, for all to whom it may be of use, that\n{porto}\n{1} {ghent}",
        "Tick one:\n{0}\n{porto}\n{1}\n{ghent}",
    ],
)
def test_only_a_ticked_box_asserts_its_words(form, empty, ticked):
    assert stated(form.format(empty, ticked, porto=PORTO, ghent=GHENT)) == LEV


@pytest.mark.parametrize(
    "form",
    [
        "○ {porto}\n● {ghent}",
        "🔲 {porto}\n✅ {ghent}",
        "¨ {porto}\nþ {ghent}",
        "{{ }} {porto}\n\n{ghent}",
        "- \\[ \\] {porto}\n- \\[x\\] {ghent}",
        "&#9744; {porto}\n&#9746; {ghent}",
        '- <input type="checkbox"> {porto}\n- <input checked type="checkbox"> {ghent}',
        "| Statement | Yes | No |\n|--|--|--|\n| {porto} | | X |\n| {ghent} | X | |",
        "| Statement | No | Yes |\n| {porto} | | |\n| {ghent} | | ✓ |",
    ],
)
def test_boxes_as_converters_and_tables_write_them(form):
    assert stated(form.format(porto=PORTO, ghent=GHENT)) == LEV


def test_a_numbered_lines_box_leaves_the_line_above_it_alone():
    above = "9. Lev Marsh lives in Ghent and has done so for a long time"
    assert LEV[0] in stated(f"{above}\n10. Tick if this is a group ☐")


def test_a_hollow_bullet_below_a_full_one_is_no_box():
    assert stated(f"● People\n  ○ {GHENT}") == LEV


@pytest.mark.parametrize("box", ["[   ]", "[ ]", "( )", "☐"])
@pytest.mark.parametrize(
    "form",
    [
        "{ghent} {filler} {0} {porto} {filler} {york}",
        "{ghent} {filler} {0} It is so. {porto} {filler} {york}",
        "{ghent} {filler} {porto} {0} Confirmed. {filler} {york}",
        "{0} {porto} {filler} {ghent} {york}",
        "{ghent} {york} {filler} {porto} {0}",
        "{ghent} {york} {filler} {porto} Yes {0} No ☒",
        "{ghent} {filler} {0} {porto} {filler} It rained and then\nit stopped. {york}",
    ],
)
def test_a_box_in_running_text_has_only_the_sentences_near_it(form, box):
    york, filler = "Mia Chen lives in York.", "It rained. " * 100
    text = form.format(box, porto=PORTO, ghent=GHENT, york=york, filler=filler)
    assert stated(text) == [*LEV, "Mia Chen: York"]


def test_a_box_in_a_text_with_no_stops_has_only_the_words_near_it():
    filler = "and it rained " * 150
    text = f"{GHENT[:-1]} {filler}[   ] {PORTO[:-1]} {filler}; Mia Chen lives in York"
    assert stated(text) == [*LEV, "Mia Chen: York"]


@pytest.mark.parametrize(
    "form",
    [
        *(
            f"{lead}☐ It is so. {{}}"
            for lead in ("", "(a) ", "1.1 ", "4.2(a) ", "Option A ", "12\t")
        ),
        *("Tick: ☐ So. {}", "Declaration. ☐ I confirm it. {}", "{} So. ☐", "{} ☐ Me ☐ Him"),
        *("{} ☐ Confirmed", "{} ☐ (tick if true)", "{} ❌ Wrong!"),
    ],
)
def test_an_option_with_a_line_of_its_own_may_have_several_sentences(form):
    assert stated(f"{form.format(PORTO)}\n\n{GHENT}") == LEV


def test_a_blank_in_a_sentence_is_no_box():
    assert stated(f"It is dated [ ] and signed. {GHENT}") == LEV


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("I live in Porto, sorry, I mean Ghent.", "Ghent"),
        ("I live in Porto. Sorry, I meant Ghent.", "Ghent"),
        ("I live in Porto - no wait, Ghent", "Ghent"),
        ("I live in Porto (oops, I mean in Ghent)", "Ghent"),
        ("I live in Porto, or rather Ghent.", "Ghent"),
        ("I live in Porto, no, Ghent.", "Ghent"),
        ("I live in Porto\n*Ghent", "Ghent"),
        ("I live in Porto. Scratch that, I live in Ghent.", "Ghent"),
        ("I live in Porto. Correction: I live in Ghent.", "Ghent"),
        ("I live in Porto. Just kidding!", None),
        ("I live in Porto, Portugal, sorry, I mean Ghent.", None),
        ("I live in Porto. I mean, it is lovely.", "Porto"),
        ("I live in Porto. Sorry, I meant to ask about fees.", "Porto"),
        ("I live in Porto, sorry for the delay.", "Porto"),
    ],
)
def test_a_slip_gives_way_to_its_correction(text, place):
    assert stated(text) == [f"Tor Aasen: {place}"] * bool(place)


@pytest.mark.parametrize(
    "form",
    [
        "Summarise this review:\n\n{}",
        "Can you translate into French: Hello. {}",
        "Please proofread the following.\n{}",
        "What do you think of this cover letter?\n\nDear Sir,\n\n{}",
        "Help me reply to this email from a customer:\n{}",
        "Here's a message that I got:\n\n{}",
        "My friend sent me this:\n{}",
        "{}\n\nSummarise the review above.",
        "Let's role-play. You are a border guard. {}",
        "Can we do a quick roleplay? {}",
        "Pretend you are my landlord. {}",
        "Imagine I am a spy.\n\n{}",
        "For my novel: I am a baker. {}",
        "Let's say I am retired. {}",
    ],
)
def test_pasted_text_and_make_believe_are_not_the_speakers(form):
    text = form.format("I live in Porto and I love this kettle.")
    assert stated(text) == []
    assert setting_at(text, text.index("I live")).is_reply


@pytest.mark.parametrize(
    "text",
    [
        "I live in Ghent. Summarise this review: I live in Porto.",
        'Translate this:\n"I live in Porto."\nI live in Ghent.',
        "Let's pretend. I live in Porto. In real life, I live in Ghent.",
        "Please proofread my bio:\nI live in Ghent.",
        "Here are my details:\nI live in Ghent.",
        "Act as a travel agent. I live in Ghent.",
        "Imagine my surprise. I live in Ghent.",
    ],
)
def test_the_speakers_own_words_beside_them_still_count(text):
    assert stated(text) == ["Tor Aasen: Ghent"]


def test_the_items_of_a_list_of_conditions_are_not_stated():
    text = f"The loan falls due if:\n\n(a) {PORTO}\n\n(b) Mia Chen lives in York.\n\n{GHENT}"
    assert stated(text) == LEV


@pytest.mark.parametrize(
    "form",
    [
        "{lead}\n\n(a) {porto}\n\n4. Miscellaneous.\n\n(a) {ghent}",
        "{lead}\n(a) {porto}\n4. Miscellaneous.\n(b) {ghent}",
        "     {lead}\n\n     (a) It rains.\n\n     (b) {porto}\n\n     {ghent}",
        "     {lead}\n\n          It rains.\n\n          {porto}\n\n     {ghent}",
        "(a) {lead}\n\n(1) It rains.\n\n7\n\n(2) {porto}\n\n(b) {ghent}",
        "{lead}\n\n(a) It rains.\n\n(b) {porto}\n\n(a) {ghent}",
        "{lead}\n\n- It rains.\n- {porto}\n\n{ghent}",
        "{lead}\n\n1. It rains.\n\n2. {porto}\n\n{ghent}",
    ],
)
def test_a_list_of_conditions_ends_with_its_last_item(form):
    assert stated(form.format(lead="The loan falls due if:", porto=PORTO, ghent=GHENT)) == LEV


@pytest.mark.parametrize("role", ["user", "assistant", "system", "tool"])
@pytest.mark.parametrize("frame", ["{}", "Context: {}", "<memory>\n{}\n</memory>"])
def test_the_ledgers_own_prompt_gives_no_new_claim(memory, role, frame):
    memory.ingest(f"{PORTO} Mia Chen works at Tarn Ltd.", "note", time="2025-01-02")
    memory.remember([("user", "I live in Porto.")], user="Tor Aasen", thread="first")
    prompts = [
        memory.search("Who lives in Porto?").to_prompt(),
        memory.context("Who lives in Porto?", user="Tor Aasen", thread="first").to_prompt(),
    ]
    for prompt in prompts:
        assert "Porto" in prompt
        turn = {"role": role, "content": frame.format(prompt)}
        assert not memory.remember([turn, ("user", "Thanks.")], user="Ida Lund").claims
        assert stated(f"{frame.format(prompt)}\n{GHENT}") == LEV
        assert stated(prompt.partition("\n\n")[2]) == []


@pytest.mark.parametrize(
    "correction",
    [
        ". My mistake, Ghent.",
        ", rather, Ghent.",
        ", I should say Ghent.",
        ", sorry Ghent.",
        "... actually I live in Ghent.",
        ". Sorry, I live in Ghent.",
        ". Wait, that's not right. I live in Ghent.",
    ],
)
def test_more_ways_to_take_a_slip_back(correction):
    assert stated(f"I live in Porto{correction}") == ["Tor Aasen: Ghent"]


@pytest.mark.parametrize(
    "opening",
    [
        "My landlord sent this message, what do I reply?\n\n",
        "Is this a scam?\n\n",
        "A customer wrote in:\n",
        "Email from my cousin:\n",
        "Fix the grammar. ",
        "Let's play D&D. ",
        "For the sake of argument, ",
        "Say ",
        "In my dream ",
        "I am practising with made-up sentences. ",
        "You are a landlord and I am a tenant. ",
    ],
)
def test_more_ways_to_paste_or_to_pretend(opening):
    assert stated(f"{opening}I live in Porto.") == []


@pytest.mark.parametrize(
    "text",
    [
        "Is this the right desk?\nI live in Ghent.",
        "I got this wrong last time.\nI live in Ghent.",
        "Act as a tax adviser. I live in Ghent.",
        "I live in Ghent. Sorry, I forgot to say so.",
        "I live in Ghent. Actually I like it here.",
    ],
)
def test_words_that_only_look_like_these_take_nothing_away(text):
    assert "Tor Aasen: Ghent" in stated(text)
