"""The base of every value that is read from users' JSON, and the wording of what is wrong with one."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from .refusal import Refusal, quoted


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


NOT_BOOL = BeforeValidator(_not_a_truth_value)
"""Goes last in a number's `Annotated`, after its bounds, so that the bounds reach the JSON schema."""
Number = Annotated[float, NOT_BOOL]


class Record(BaseModel):
    """Immutable and finite. A key that looks like a misspelt field is refused; any other is kept as it is."""

    model_config = ConfigDict(
        frozen=True,
        extra="allow",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
        use_attribute_docstrings=False,  # reading the source would double the start-up time of `ask`
    )

    @model_validator(mode="after")
    def _no_misspelt_key(self) -> Self:
        for key in self.model_extra or ():
            unset = [name for name in type(self).model_fields if name not in self.model_fields_set]
            folded = key[:100].strip().casefold()
            same_stem = [name for name in unset if "_" in name and name.rsplit("_", 1)[0] == folded.rsplit("_", 1)[0]]
            if meant := same_stem or get_close_matches(folded, unset, n=1, cutoff=0.8):
                raise ValueError(f"{quoted(key)} is not a field. Did you mean {quoted(meant[0])}?")
        return self

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. The changes are not validated."""
        return self.model_copy(update=changes)


Checked = TypeVar("Checked", bound=BaseModel)


def checked(kind: type[Checked], data: Any, name: str) -> Checked:
    """`data` as a `kind`, or a refusal that names its first fault. `name` says whose data it is."""
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise Refusal(f"{name}: {describe_fault(error.errors()[0], data)}") from None


def describe_fault(fault: Mapping[str, Any], data: Any) -> str:
    """One of pydantic's errors as a sentence, such as "models['a1'].x_in should be a finite number."."""
    place, message = _place(fault["loc"], data, fault["type"] == "missing"), str(fault["msg"])
    if fault["type"] == "missing":
        return f"{place} is missing."
    if fault["type"] in ("model_type", "model_attributes_type", "dict_type"):
        message = "should be an object in {braces}"
    elif fault["type"] in ("tuple_type", "list_type"):
        message = "should be a list in [brackets]"
    elif fault["type"] == "union_tag_not_found":
        message = f"should have a {fault['ctx']['discriminator']}"
    elif fault["type"] == "union_tag_invalid":
        context = fault["ctx"]
        message = f"should have a {context['discriminator']} of {context['expected_tags']}"
    message = message.removeprefix("Value error, ").split(", unable to")[0].replace(" after validation", "")
    for subject in ("Input ", "Tuple ", "List ", "String "):
        message = message.removeprefix(subject)
    if not message.startswith("should"):
        message = message if message.endswith((".", "?")) else f"{message}."
        return f"{place}: {message}" if place else message
    given = fault.get("input")
    instead = f", not {quoted(given) if isinstance(given, str) else given}" if _is_short(given) else ""
    return f"{place or 'it'} {message}{instead}."


def _is_short(value: Any) -> bool:
    return isinstance(value, str | float) or (isinstance(value, int) and abs(value) < 10**20)


def _place(steps: Sequence[int | str], data: Any, ends_missing: bool) -> str:
    """The path to a value, with items named by their id. Steps that only pydantic knows are left out."""
    path = ""
    for number, step in enumerate(steps, 1):
        if isinstance(step, int):
            data = data[step] if isinstance(data, list | tuple) and step < len(data) else None
            path += f"[{quoted(data['id'])}]" if isinstance(data, dict) and data.get("id") else f"[{step}]"
        elif isinstance(data, dict) and step in data:
            data, path = data[step], f"{path}.{step}"
        elif ends_missing and number == len(steps):
            path += f".{step}"
    return path.removeprefix(".")
