"""XML as a small tree that remembers line numbers. No entity is ever expanded or fetched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from networks.engine.network import Floats
from networks.formats.limits import MAX_ITEMS, MAX_NESTING
from networks.formats.scanner import numbers
from workspace.errors import InputError, TooLarge

# XML forbids empty lines before the declaration, and the `<?XML VERSION="1.0"?>` that JavaBayes writes.
_DECLARATION = re.compile(rb"\A(\xef\xbb\xbf)?(\s*+)(?:(<\?xml[^>]*+>)|<\?XML[^>]*+>)")


@dataclass(slots=True)
class Element:
    """Tags and attribute names are in lower case."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"] = field(default_factory=list)
    text: str = ""

    @property
    def place(self) -> str:
        return f"line {self.line}"

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def text_of(self, tag: str) -> str:
        return next((child.text for child in self.children if child.tag == tag), "")

    def numbers_of(self, tag: str) -> Floats:
        found = self.all(tag) or [self]
        return numbers(" ".join(child.text for child in self.all(tag)), found[0].place, ",")

    def descendants(self, tag: str) -> Iterator["Element"]:
        for child in self.children:
            yield from [child] if child.tag == tag else child.descendants(tag)


class _XmlTreeBuilder:
    def __init__(self) -> None:
        self.parser = DefusedXMLParser(target=self)
        self.open = [(Element("", {}, 0), list[str]())]
        self.count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        named = {name.lower(): value for name, value in attributes.items()}
        element = Element(tag.rpartition("}")[2].lower(), named, self.parser.parser.CurrentLineNumber)
        self.count += 1
        if len(self.open) > MAX_NESTING or self.count > MAX_ITEMS:
            raise TooLarge(f"The limit is {MAX_ITEMS:,} elements, nested {MAX_NESTING} deep", place=element.place)
        self.open[-1][0].children.append(element)
        self.open.append((element, []))

    def data(self, text: str) -> None:
        self.open[-1][1].append(text)

    def end(self, tag: str) -> None:
        element, pieces = self.open.pop()
        element.text = "".join(pieces).strip()

    def close(self) -> Element:
        return self.open[0][0].children[0]


def read_xml(data: bytes) -> Element:
    parser = _XmlTreeBuilder().parser
    try:
        parser.feed(_DECLARATION.sub(rb"\1\3\2", data))
        return parser.close()
    except InputError:
        raise
    except DefusedXmlException as error:
        raise InputError("The file declares XML entities, which are not allowed") from error
    except ParseError as error:
        cause = str(error).partition(": line")[0]
        raise InputError(f"This is not well-formed XML: {cause}", place=f"line {error.position[0]}") from error
    except (LookupError, ValueError) as error:
        raise InputError(f"The declared encoding cannot be read ({error}). Save the file as UTF-8") from error
