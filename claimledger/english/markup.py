"""The HTML tags that a chat window puts round a turn's words."""

import re

_TAG = re.compile(
    r"</?(?:(p|div|br|li|ul|ol|h[1-6])|a|b|i|u|em|strong|span|small|font|mark)"
    r"(?:[ /][^<>\n]{0,200})?>",
    re.IGNORECASE,
)


def without_tags(text: str, *, breaks_lines: bool = False) -> str:
    """The text with spaces in place of its tags, so that offsets hold. Other tags are left.

    If it `breaks_lines`, a tag such as `<p>` or `<br>` starts with a line end.
    """
    return _TAG.sub(lambda tag: ("\n" if breaks_lines and tag[1] else "").ljust(len(tag[0])), text)
