"""How a text is written within another language."""

import re
import shlex
from urllib.parse import quote_plus
from xml.sax.saxutils import escape


def url_encode(text: str) -> str:
    return quote_plus(text, safe="*", errors="surrogateescape").replace("~", "%7E")


def shell_word(text: str) -> str:
    return text if shlex.quote(text) == text else f"'{quotes_escaped(text)}'"


def quotes_escaped(text: str) -> str:
    return text.replace("'", "'\\''")


def xml_text(text: str) -> str:
    return escape(text, {"\r": "&#13;"})


def properties_value(text: str) -> str:
    escapes = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\f": "\\f"}
    return ("\\" if text.startswith(" ") else "") + "".join(escapes.get(c, c) for c in text)


def json_string(text: str) -> str:
    quoted = re.sub(r'["\\]', r"\\\g<0>", text)
    return '"' + re.sub(r"[\0-\x1f\x7f]", lambda it: f"\\u{ord(it[0]):04x}", quoted) + '"'
