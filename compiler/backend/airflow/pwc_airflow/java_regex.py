"""Java's regular expressions, on Python's `re`. Every fault is raised as `re.error`.

A build refuses the syntax that `re` has no match for, such as `\\p{L}` or a class within a class.
What is left looks alike in both, but does not always mean the same.
"""

import functools
import re
import sys
import unicodedata
from collections.abc import Iterator

LINE_ENDS = r"\n\r\x85\u2028\u2029"
NOT_WITHIN_CRLF = r"(?!(?<=\r)\n)"

CHARACTER = r"\\(?:0[0-3][0-7]{2}|0[0-7]{1,2}|x\{\w+\}|x..|u[dD][89abAB]..\\u....|u....|.)|."
TOKEN = re.compile(
    r"(?P<set>\[\^?\]?(?:\\.|[^\]])*\])"
    r"|\(\?(?P<on>[dimsx]*)(?:-(?P<off>[dimsx]*))?[:)]"
    r"|(?P<group>\(\?(?:[=!>]|<[=!])|\((?![?*]))"
    r"|(?P<operator>[|?*+]|\{[0-9]+(?:,[0-9]*)?\})"
    rf"|\\(?P<reference>[1-9][0-9]*)|{CHARACTER}",
    re.DOTALL,
)
COMMENTS = re.compile(rf"(?:\s|#[^{LINE_ENDS}]*)*", re.ASCII)


def replace_all(text: str, pattern: str, replacement: str) -> str:
    parts, done = [], 0
    for found in _matches(pattern, text):
        parts += [text[done : found.start()], _expand(replacement, found)]
        done = found.end()
    return "".join(parts) + text[done:]


def split(text: str, pattern: str) -> list[str]:
    """Java drops the empty pieces at the end."""
    pieces, done = [], 0
    for found in _matches(pattern, text):
        if found.end() > 0:
            pieces.append(text[done : found.start()])
            done = found.end()
    pieces.append(text[done:])

    while done > 0 and pieces and not pieces[-1]:
        pieces.pop()
    return pieces


def _matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """Java moves on by one character after an empty match, where Python would try a longer one."""
    compiled = re.compile(_translate(pattern), re.ASCII)
    start = 0
    while start <= len(text) and (found := compiled.search(text, start)):
        yield found
        start = found.end() + (found[0] == "")


def _expand(replacement: str, found: re.Match[str]) -> str:
    def value_of(mark: re.Match[str]) -> str:
        if mark[1] is not None:
            return mark[1]

        number, rest = _group_number(mark[2] or "", found.re.groups)
        if not number or int(number) > found.re.groups:
            raise re.error(f"the replacement has a stray `{mark[0][0]}`")
        return (found[int(number)] or "") + rest

    return re.sub(r"\\(.)?|\$([0-9]*)", value_of, replacement, flags=re.DOTALL)


def _group_number(digits: str, groups: int) -> tuple[str, str]:
    """A further digit counts if there is such a group. The digits that are left come second."""
    size = 1
    while size < len(digits) and int(digits[: size + 1]) <= groups:
        size += 1
    return digits[:size], digits[size:]


def _translate(pattern: str) -> str:
    """Java's flags hold to the end of their group, so they are applied to each item here."""
    parts: list[str] = []
    scopes: list[set[str]] = [set()]
    position = 0

    while token := _next_token(pattern, position, scopes[-1]):
        position = token.end()

        if token["on"] is not None and token[0].endswith(")"):
            scopes[-1] = _changed_flags(scopes[-1], token)
        elif token["on"] is not None or token["group"]:
            scopes.append(_changed_flags(scopes[-1], token))
            parts.append(token["group"] or "(?:")
        elif token[0] == ")" and len(scopes) > 1:
            scopes.pop()
            parts.append(")")
        elif token["operator"]:
            parts.append(token[0])
        elif token["reference"]:
            number, rest = _group_number(token["reference"], parts.count("("))
            parts.append(f"(?:\\{number}){rest}")
        else:
            item = _item(token[0], scopes[-1])
            parts.append(f"(?i:{item})" if "i" in scopes[-1] else f"(?:{item})")
    return "".join(parts)


def _next_token(pattern: str, position: int, flags: set[str]) -> re.Match[str] | None:
    comments = COMMENTS.match(pattern, position) if "x" in flags else None
    return TOKEN.match(pattern, comments.end() if comments else position)


def _changed_flags(flags: set[str], token: re.Match[str]) -> set[str]:
    return (flags | set(token["on"] or "")) - set(token["off"] or "")


def _item(token: str, flags: set[str]) -> str:
    ends = r"\n" if "d" in flags else LINE_ENDS
    outside_crlf = "" if "d" in flags else NOT_WITHIN_CRLF

    if token in ("(", ")", "[", "{", "\\"):
        raise re.error(f"a `{token}` is out of place")
    if token == ".":
        return "(?s:.)" if "s" in flags else f"[^{ends}]"
    if token == "^":
        return rf"(?:\A|(?<=[{ends}]){outside_crlf})(?!\Z)" if "m" in flags else r"\A"
    if token == "$":
        line_end = r"\n" if "d" in flags else rf"{outside_crlf}(?:\r\n|[{ends}])"
        return rf"(?=\Z|{line_end})" if "m" in flags else rf"(?=\Z|{line_end}\Z)"
    if token in (r"\b", r"\B"):
        word = _word_character()
        boundary = f"(?<={word})(?!{word})|(?<!{word})(?={word})"
        return boundary if token == r"\b" else f"(?!{boundary})"
    return _set(token, flags) if token.startswith("[") else _character(token)


def _set(token: str, flags: set[str]) -> str:
    opener = "[^" if token.startswith("[^") else "["
    members = re.findall(CHARACTER, token[len(opener) : -1], re.DOTALL)
    written = [opener]

    for member in members:
        # No range starts at a class such as `\w`.
        if member == "-" and not re.fullmatch(r"\\[dDsSwW]", written[-1]):
            written.append("-")
        elif "x" not in flags or member not in " \t\n\v\f\r":
            written.append(_character(member))
    return "".join(written) + "]"


def _character(token: str) -> str:
    if len(token) == 1:
        return re.escape(token)

    try:
        if token[1] == "0":
            return re.escape(chr(int(token[2:], 8)))
        if token[1] == "x":
            return re.escape(chr(int(token[2:].strip("{}"), 16)))
        if token[1] == "u" and len(token) > len(r"\u0000"):
            return bytes.fromhex(token.replace("\\u", "")).decode("utf-16-be")
    except ValueError:
        raise re.error(f"`{token}` stands for no character") from None
    return token


@functools.cache
def _word_character() -> str:
    """Java's `\\b`, unlike its `\\w`, knows the letters, digits and accents of every script."""
    kinds = {"Mn": "", "Nl": "", "No": ""}
    for character in map(chr, range(sys.maxunicode + 1)):
        if (kind := unicodedata.category(character)) in kinds:
            kinds[kind] += character
    return rf"(?u:[^\W{kinds['Nl']}{kinds['No']}]|[{kinds['Mn']}])"
