"""An SVG's styles written out as attributes, for a parser that knows only the simplest selectors."""

from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import cssselect2
import tinycss2

from jigsaw_fab.artwork.drawings.svg_tree import tag_of

_PROPERTIES = ("display", "visibility", "opacity", "color", "fill", "fill-opacity", "stroke", "stroke-opacity")
_PLACING = ("transform", "transform-origin", "transform-box")


def write_out_styles(root: ElementTree.Element) -> None:
    """Only those that decide whether a line shows, where, and in which colour. No style is left in the tree."""
    matcher = _matcher(root)
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        node = wrapper.etree_element
        declarations = [each for _, _, pseudo, block in matcher.match(wrapper) if not pseudo for each in block]
        declarations += _declarations(node.get("style", ""))
        for declaration in sorted(declarations, key=lambda each: each.important):
            node.set(declaration.lower_name, tinycss2.serialize(declaration.value).strip())
    for node in root.iter():
        node.text = None
        for key in ("style", *(key for key in _PROPERTIES if node.get(key) == "inherit")):
            node.attrib.pop(key, None)


def _matcher(root: ElementTree.Element) -> Any:
    matcher = cssselect2.Matcher()
    sheets = ("".join(node.itertext()) for node in root.iter() if tag_of(node) == "style")
    for rule in (rule for sheet in sheets for rule in tinycss2.parse_stylesheet(sheet)):
        if rule.type != "qualified-rule":
            continue
        try:
            selectors = cssselect2.compile_selector_list(rule.prelude)
        except cssselect2.SelectorError:
            continue  # as a browser skips it
        for selector in selectors:
            matcher.add_selector(selector, list(_declarations(rule.content)))
    return matcher


def _declarations(block: Any) -> Iterator[Any]:
    for each in tinycss2.parse_blocks_contents(block, skip_comments=True) if block else ():
        if each.type == "declaration" and each.lower_name in (*_PROPERTIES, "fill-rule", *_PLACING):
            yield each
