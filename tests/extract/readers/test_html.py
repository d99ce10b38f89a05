"""Web pages: what a reader would see, and nothing else."""

import pytest

from claimledger import InputError
from support.files import homes, read, text_of


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h2>Staff</h2><p>One\n  <b>t</b>wo<p>Three", "## Staff\n\nOne two\n\nThree"),
        ("<ul><li><p>One</p><li>Two<ol><li>Three</ol></ul>End", "- One\n- Two\n- Three\n\nEnd"),
        (
            "<div>Name: A</div><div>Town: B</div><div><br></div><div>C</div>",
            "Name: A\nTown: B\n\nC",
        ),
        ("One<br>Two<br><br>Three", "One\nTwo\n\nThree"),
        ("A&nbsp;&amp;&#x20;B &lt;i&gt; Kelp&shy;works", "A & B <i> Kelpworks"),
        (
            "<table><tr><th>Name:<td>A<tr><td>Home<td>1 Quay<br>Leeds",
            "Name: A\nHome: 1 Quay, Leeds",
        ),
        ("<table><tr><th>Name<th>Role<tr><td>A<td>Clerk", "| Name | Role |\n| A | Clerk |"),
        ("<table><tr><td>A<td><td>C<tr><td>D<td>E<td>F", "| A | | C |\n| D | E | F |"),
        ("<table><tr><td>Name:<td>A<td>Town:<td>B", "Name: A\nTown: B"),
        ("<table><tr><td>Menu<td><h1>News</h1><p>Text", "Menu\n\n# News\n\nText"),
        ("<table><tr><td>•<td>One", "- One"),
        (
            "<dl><dt>Name<dd>A<div><dt>Town<dd>B<dd>C</div><dt>Z</dl>",
            "Name: A\nTown: B\nTown: C\n\nZ",
        ),
        ("A<blockquote>B<blockquote>C</blockquote></blockquote>D", "A\n\n> B\n>\n> > C\n\nD"),
        ("She said <q>I do</q>.", "She said “I do”."),
        ("In <del>Riga <b>now</b></del> <ins>Cork</ins>", "In ~~Riga~~ ~~now~~ Cork"),
        ("$50<sup>1</sup>, 10<sup>6</sup> m<sup>2</sup>, 1<sup>st</sup>", "$50 [1], 10^6 m^2, 1st"),
        ("<pre>A\n  B\n\nC</pre><pre><code>x = 1</code></pre>", "A\nB\n\nC\n\n```\nx = 1\n```"),
        ('Name: <input value="A"><input type=password value=B><input type=hidden>', "Name: A"),
        ("<script src='a'/><p>Seen</p></body></html><p>After", "Seen\n\nAfter"),
        ("<font>" * 3000 + "Deep", "Deep"),
    ],
    ids=lambda given: given[:30],
)
def test_structure_becomes_plain_text(markup, text):
    assert text_of("a.html", markup) == text


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>if (a < b) write('<p>X</p>')</script>",
        "<!-- X --><template><p>X</p></template><noscript>X</noscript><svg><text>X</text></svg>",
        "<p hidden>X</p><dialog>X</dialog>",
        "<div style='color: red; DISPLAY : none'><p>X</div><i style='visibility:hidden'>X</i>",
        "<style>/* { */ .a, #b { display: none }</style><p class='z a'>X<p id=b>X",
        "<table><tr hidden><td>X<td>X</table>",
    ],
)
def test_what_cannot_be_seen_is_dropped(unseen):
    assert text_of("a.html", f"<p>Seen</p>{unseen}") == "Seen"


@pytest.mark.parametrize(
    "style", ["@media print { .a { display: none } }", ".a {display:none} .on .a {display:block}"]
)
def test_what_is_only_sometimes_hidden_is_kept(style):
    assert text_of("a.html", f"<style>{style}</style><p class=a>Seen") == "Seen"


@pytest.mark.parametrize(
    ("head", "time"),
    [
        ('<meta property="article:published_time" content="2025-04-02T09:00+09:00">', "T00:00:00Z"),
        ('<meta name="DC.date" content="2025-04-02">', ""),
        ('<script type="application/ld+json">{"datePublished": "2025-04-02"}</script>', ""),
    ],
)
def test_the_title_and_the_time_of_publication(head, time):
    markup = f"<title> The\n news </title>{head}<p>On <time datetime=1999-01-01>a day</time>."
    source = read("a.html", markup)[0]["a.html"]
    assert (source["title"], source["time"]) == ("The news", f"2025-04-02{time}")


def test_a_doubtful_date_is_noted_and_not_used():
    found, report = read("a.html", "<meta name=date content=03/04/2025><p>Text")
    assert "time" not in found["a.html"]
    assert "'03/04/2025' is not plain" in report.notes[0].text


@pytest.mark.parametrize(
    ("declared", "actual", "text"),
    [
        ('<meta charset="iso-8859-2">', "iso8859-2", "Wałęsa"),
        ('<meta http-equiv=Content-Type content="text/html; charset=Shift_JIS">', "cp932", "東京①"),
        ("<meta charset=iso-8859-1>", "cp1252", "“Zoë”"),
        ("<meta charset=iso-8859-1>", "utf-8", "Zoë"),
        ("<meta charset=utf-8>", "cp1252", "Zoë"),
        ("<meta charset=utf-8>", "utf-16", "Zoë"),
        ("<meta charset=utf-16>", "utf-8", "Zoë"),
    ],
)
def test_the_declared_charset_is_used_unless_it_is_plainly_wrong(declared, actual, text):
    assert text_of("a.html", f"{declared}<p>{text}".encode(actual)) == text


@pytest.mark.parametrize(
    ("markup", "cause"), [("<script>a()</script>", "no text"), ("<div>" * 6000, "nest more than")]
)
def test_pages_that_are_refused(markup, cause):
    with pytest.raises(InputError, match=cause):
        text_of("a.html", markup)


def test_a_heading_does_not_run_into_the_name_below_it(memory):
    markup = b"<h1>Staff News</h1><p>Ana Roe lives in Leeds</p><s>Lev Orlov lives in Riga.</s>"
    memory.ingest_bytes(markup, "a.html")
    assert homes(memory) == {("Ana Roe", "Leeds")}
