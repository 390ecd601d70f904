"""Write each game's reference page from its declared types: `python docs/reference/generate.py [GAME...]`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from tapeless.rules_adapter import GAME_IDS, Answer, Game, find_game
from tapeless.rules_adapter.answers import Ruling
from tapeless.rules_adapter.games.profiles.settings import Profile, ProfileGame

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by generate.py from the game's declared types. Change those, not this page. -->"
SCALARS = {"string": "text", "integer": "whole number", "number": "number", "boolean": "true or false", "null": "null"}


def type_words(schema: dict, nested: dict, definitions: dict) -> str:
    """Objects that are named on the way are added to `nested`, to get tables of their own."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        if "properties" not in definitions[name]:
            return type_words(definitions[name], nested, definitions)
        nested[name] = definitions[name]
        return name
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(type_words(each, nested, definitions) for each in options if each != {"type": "null"})
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return ", ".join(f"`{value if isinstance(value, str) else json.dumps(value)}`" for value in values)
    if "prefixItems" in schema:
        return f"[{', '.join(type_words(each, nested, definitions) for each in schema['prefixItems'])}]"
    if schema.get("type") == "array":
        return f"list of {type_words(schema.get('items', {}), nested, definitions)}"
    if isinstance(values := schema.get("additionalProperties"), dict):
        return f"by name: {type_words(values, nested, definitions)}"
    return "id" if "x-names" in schema else SCALARS.get(schema.get("type"), "any")


def tables(kind: type, heading: str, leave_out: tuple[str, ...] = ()) -> Iterator[str]:
    """A table of the type's fields, then one for each kind of object among them."""
    is_answer = issubclass(kind, Answer)
    schema = kind.model_json_schema(mode="serialization" if is_answer else "validation")
    waiting, done = {heading: schema}, set()
    while waiting:
        name = next(iter(waiting))
        owner = waiting.pop(name)
        fields = {
            key: field for key, field in owner["properties"].items() if owner is not schema or key not in leave_out
        }
        if name in done or not fields:
            continue
        done.add(name)
        yield f"| {name} | type |{'' if is_answer else ' default |'} meaning |"
        yield f"| --- | --- |{'' if is_answer else ' --- |'} --- |"
        for key, field in fields.items():
            default = "" if field.get("default") in (None, []) else f"`{json.dumps(field['default'])}`"
            default = "required" if key in owner.get("required", ()) else default
            meaning = field.get("description") or field.get("anyOf", [{}])[0].get("description", "")
            cells = [f"`{key}`", type_words(field, waiting, schema.get("$defs", {})), default, meaning]
            yield f"| {' | '.join(cells[:2] + cells[3:] if is_answer else cells)} |"
        yield ""


def game_lines(game: Game, title: str) -> Iterator[str]:
    yield from (f"# {title}: reference", "", NOTICE, "")
    yield from ("Every answer also has the [common fields](../rules.md#answers). Points are `[x, y]` in inches.", "")
    for name, question in game.questions.items():
        yield from (f"## `{name}`", "", question.description(), "")
        yield from tables(question, "argument", ("ask",))
        yield from tables(question.answer_type(), "answer", tuple(Ruling.model_fields.keys() - {"verdict"}))
    yield from ("## Traits", "", "A model's trait may be set on its unit, as the default for all its models.", "")
    for whose, kind in (("unit", game.unit_traits), ("model", game.model_traits), ("terrain", game.terrain_traits)):
        yield from tables(kind, f"{whose} trait")
    yield from ("## Terrain kinds", "", "A piece's own traits override those of its kind.", "")
    yield from ("| kind | traits |", "| --- | --- |")
    for name, traits in game.terrain_kinds.items():
        yield f"| `{name}` | {', '.join(f'`{key}`: {json.dumps(value)}' for key, value in traits.items())} |"


def page(name: str) -> tuple[Path, str]:
    """Where a game's page is, and what it should say. The games given by a profile share one."""
    game = find_game(name)
    if not isinstance(game, ProfileGame):
        return FOLDER / f"{name}.md", "\n".join(game_lines(game, game.title)) + "\n"
    lines = [*game_lines(game, "Profiles"), "", "## A profile's keys", "", *tables(Profile, "key")]
    return FOLDER / "profiles.md", "\n".join(lines)


if __name__ == "__main__":
    for each in sys.argv[1:] or GAME_IDS:
        path, text = page(each)
        path.write_text(text, encoding="utf-8", newline="\n")
