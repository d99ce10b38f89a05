import pytest

from claimledger.ledger.erasure.mentions import mentions, short_mentions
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
        Imara Doyle-Smith | Imara Doyle's | Ｉｍａｒａ Doyle | Ima\u200bra Doyle
        """,
        """
        Imara Doyleston | Zimara Doyle | Imara met Doyle | Imara And Doyle | Imara Roe, Sean Doyle
        Mr Doyle | Imara | ZIMARA DOYLE | Imara Roe Sean Doyle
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
        "May called. | Tell May that it is ready. | May is my sister. | May's order",
        """
        It may rain. | May I help? | Due in May. | 5 May 2025 | May 5 | May 2025 | since May
        from April to May | May, June and July | May be late. | last May | Theresa May spoke.
        May we call you? | the end of May | Prices rise from May.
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


def texts(listed):
    return [it.strip() for it in listed.replace("\n", "|").split("|") if it.strip()]


@pytest.mark.parametrize(
    ("build", "name", "having", "lacking"),
    [
        pytest.param(build, name, *cases, id=f"{build.__name__}: {name}")
        for build, table in ((mentions, NAMES), (short_mentions, SHORT))
        for name, cases in table.items()
    ],
)
def test_a_name_is_told_from_what_looks_like_it(build, name, having, lacking):
    test = build([name_key(name, LATEST)])
    assert [text for text in texts(having) if not test(text)] == []
    assert [text for text in texts(lacking) if test(text)] == []
