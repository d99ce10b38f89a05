import pytest

from claimledger.ledger.erasure.persons.mentions import mentions, short_mentions
from claimledger.model.formats import LATEST
from claimledger.model.names import name_key

# By name: the texts that have it, and then those that do not.
NAMES = {
    "Imara Doyle": (
        """
        Imara K. Doyle | Imara K Doyle | IMARA K. DOYLE | Imara K.J. Doyle | Imara Kate Doyle
        Imara "Immy" Doyle | Imara (Immy) Doyle | Doyle, Imara K. | imara.k.doyle@example.org
        Imara&nbsp;Doyle | Imara&#160;Doyle | Imara&amp;nbsp;Doyle | Im&aacute;ra Doyle
        <b>Imara</b> <i>Doyle</i> | Imara<br/>Doyle | <a title="Imara Doyle"> | **Imara** Doyle
        customerImaraDoyle | ImaraDoyleFile | getImaraKDoyleId | IDImaraDoyle | CUSTOMER_IMARA_DOYLE
        imaradoyle@example.org | Imara+Doyle | Imara%20K.%20Doyle | Imara\\u00a0Doyle
        {"first_name":"Imara","age":40,"last_name":"Doyle"} | Surname: DOYLE; Given names: Imara K.
        billingLastName=doyle&billingFirstName=imara | <first>Imara</first><x/><last>Doyle</last>
        Doyle,F,Imara | 7;Imara;1980;Doyle | ["Doyle", 40, "Imara"] | Doyle   F   Imara K.
        <tr><td>Doyle</td><td>1980</td><td>Imara</td></tr> | First name: Imara Last name: Doyle
        Imara Doyle-Smith | Imara Doyle's | Ｉｍａｒａ Doyle | Ima\u200bra Doyle
        """,
        """
        Imara Doyleston | Zimara Doyle | Imara met Doyle | Imara And Doyle | Imara Roe, Sean Doyle
        Mr Doyle | Imara | ZIMARA DOYLE | Imara Roe Sean Doyle | We met Doyle, Ben, Imara, and Cy.
        [{"first":"Imara","last":"Roe"},{"first":"Sean","last":"Doyle"}] | Doyle,F,Imara Roe
        [{"first_name":"Imara"},{"last_name":"Doyle"}] | [["Sean","Doyle"],["Imara","Roe"]]
        """,
    ),
    "Imara K. Doyle": (
        "Imara Doyle | Imara Kate Doyle | Doyle, Imara | imaraKDoyle",
        "Imara J. Doyle | Imara Jane Doyle",
    ),
    "Will": (
        """
        Will | Will called. | Ask Will about it. | Will's card is blocked. | Thanks, Will!
        Will, can you call? | Will lives in Cork. | my name is will | Will and Ana met. | Dear Will,
        will@example.org | ping @will today | Will: hello | customerWill | I spoke to Will.
        Will will call. | It was sent by Will on Monday. | Will from accounts rang. | WILL: hello
        """,
        """
        Refunds will be paid. | Will you call? | Will the refund be paid? | Will it rain? | will
        REFUNDS WILL BE PAID | When Will Refunds Be Paid | She made a Will. | Will do. | goodwill
        Will refunds be paid? | It is late. Will they come? | Will I be charged? | William
        componentWillMount | Will Smith acts. | Last Will and Testament is a heading | at will
        """,
    ),
    "May": (
        """
        May called. | Tell May that it is ready. | May is my sister. | May's order
        a letter from May | It was signed by May. | I write on behalf of May. | We heard from May.
        """,
        """
        It may rain. | May I help? | Due in May. | 5 May 2025 | May 5 | May 2025 | since May
        from April to May | May, June and July | May be late. | last May | Theresa May spoke.
        May we call you? | the end of May | Prices rise from May. | a letter from May 2024
        """,
    ),
    "Mark": (
        "Mark said no. | I told Mark. | Mark has left.",
        "Mark the box. | Mark as read | a trade mark | Mark all items paid. | Mark Twain wrote.",
    ),
    "Bill": (
        "Bill owes $5. | Give it to Bill.",
        """
        Your bill is due. | Bill the customer. | The Bill was passed. | Bill payments are due.
        Bill To: | Pay Bill Online
        """,
    ),
    "Hope": (
        "Hope moved to Cork. | Hi Hope, how are you?",
        "Hope this helps! | I hope so. | Hope you are well. | Hope to see you. | Hi, hope so",
    ),
    "He": (
        "He | Dr He called. | Ask He about it. | He: hello",
        "He has an account. | He's in. | he",
    ),
    "Or": ("Or | I spoke to Or.", "It takes time, or a sum. | Or is it late? | cash or card"),
    "Al": ("Al called. | Ask Al. | al | thanks al | al@example.org", "See Roe et al. | roe et al"),
    "Pin": (
        "Pin called. | Pin's card | my name is pin | user: pin | /home/pin | PIN",
        "Your pin is sent. | Pin the note. | Enter your PIN. | reset pin please",
    ),
    "Sorrel": (
        "Sorrel Roe rang. | where does sorrel live | Then sorrel said no. | See sorrel.txt",
        "We sell sorrel and mint. | add the sorrel | Soup of leek, sorrel, and peas",
    ),
    "jsmith": ("A refund went to jsmith today.", "jsmithson"),
    "U123": ("A refund went to u123 today.", "u1234"),
    "IBM": ("We lost the IBM deal.", ""),
    "user": ("", "user | The user may cancel. | User is locked out. | Ask the User. | user_id"),
    "Bill May": (
        "Bill May called. | bill.may@example.org | May, Bill | BILL MAY | Bill T. May",
        "The bill may rise. | We may bill you. | The Bill may pass.",
    ),
    "Will Doyle": ("will doyle | Doyle, Will", "Doyle will pay."),
    "Donald": ("donald | customerDonald", "McDonald | Donaldson"),
    "Jürgen Straße": ("JURGEN STRASSE | Juergen Strasse", "Jürgen Straßer"),
    "Acme Holdings": ("acme holdings | AcmeHoldings", "Acme Global Holdings"),
    "Marsh & Roe Ltd": ("Marsh and Roe Limited | Marsh & Roe | marsh roe ltd", "marsh roe"),
}
SHORT = {
    "Imara K. Doyle": (
        "Mr. Doyle agreed. | Doyle's term | Chairman Doyle | I. Doyle | Thanks, Imara. | MS DOYLE",
        "Sean Doyle agreed. | Imara Roe agreed. | Doyleston",
    ),
    "Mark Price": (
        "Mr. Price agreed. | Price said so. | Ask Mark.",
        "The price rose. | The Purchase Price is $5. | Mark the date. | Price per share",
    ),
    "Michael Doyle": ("Mike Doyle agreed.", "Maria Doyle agreed."),
    "Acme Holdings": ("", "Beta Holdings | Acme"),
}


def in_full(name):
    return mentions([name_key(name, LATEST)], [name])


def in_short(name):
    return short_mentions([name_key(name, LATEST)])


def texts(listed):
    return [it.strip() for it in listed.replace("\n", "|").split("|") if it.strip()]


@pytest.mark.parametrize(
    ("build", "name", "having", "lacking"),
    [
        pytest.param(build, name, *cases, id=f"{build.__name__}: {name}")
        for build, table in ((in_full, NAMES), (in_short, SHORT))
        for name, cases in table.items()
    ],
)
def test_a_name_is_told_from_what_looks_like_it(build, name, having, lacking):
    test = build(name)
    assert [text for text in texts(having) if not test(text)] == []
    assert [text for text in texts(lacking) if test(text)] == []


@pytest.mark.parametrize(
    ("text", "has_name"),
    [
        ("First name: Imara\nLast name: Doyle", True),
        ("**Surname:** Doyle\r\nBorn: 1980\r\n**Forename(s):** Imara Kate\r\n", True),
        ("| First name | Imara |\n| Last name | Doyle |", True),
        ("First name\nImara\nLast name\nDoyle", True),
        ("Roe | M | Sean\nDoyle | F | Imara", True),
        ("Doyle\t1980\tImara", True),
        ("First name: Imara\nLast name: Roe\n\nFirst name: Sean\nLast name: Doyle", False),
        ("First name: Sean\nLast name: Doyle\nFirst name: Imara\nLast name: Roe", False),
        ("| Sean | Doyle |\n| Imara | Roe |", False),
        ("Sean,Doyle\nImara,Roe", False),
    ],
)
def test_a_name_is_found_across_the_fields_of_one_record(text, has_name):
    assert in_full("Imara Doyle")(text) == has_name
