"""Commands as lines of a .pml script, and back."""

import re
from collections.abc import Mapping, Sequence

_PLAIN = re.compile(r"[\w./\\:+~@-]([\w./\\:+~@ -]*[\w./:+~@-])?")


def command_line(command: str, arguments: Sequence[object], options: Mapping[str, object]) -> str:
    """PyMOL's syntax cannot quote every text, so any but the plainest goes through Python."""
    pairs = [("", value) for value in arguments]
    pairs += [(f"{name}=", value) for name, value in options.items() if value is not None]
    texts = [(key, str(int(value) if isinstance(value, bool) else value)) for key, value in pairs]
    # A first argument such as + or . would make PyMOL read the line as Python.
    if all(_PLAIN.fullmatch(text) and re.search(r"\w", text.split()[0]) for _, text in texts):
        return f"{command} {', '.join(key + text for key, text in texts)}".strip()
    literals = [_literal(command), *(key + _literal(text) for key, text in texts)]
    return f"/__import__('foldlens_pymol').call({', '.join(literals)})"


def _literal(text: str) -> str:
    """A Python string in which PyMOL finds no separator, quote or bracket."""
    escaped = text.encode("unicode_escape").decode()
    return "'" + re.sub(r"""[;'"()\[\]{}]""", lambda m: f"\\x{ord(m[0]):02x}", escaped) + "'"


def unquoted(argument: object) -> object:
    """PyMOL passes an argument with the quotes that the user typed around it."""
    if isinstance(argument, str) and (match := re.fullmatch(r"""('''|['"])(.*)\1""", argument)):
        return match[2]
    return argument
