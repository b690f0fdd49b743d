"""The parameters that `tune` varies, and their ranges, from the operators' own descriptions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ._errors import InputError
from ._program import call
from ._recipes import Value

# An operator allows far more than is ever good, so a range stays this close to the parent's value.
WIDEST_FACTOR = 8

Wanted = Iterable[str] | Mapping[str, Any] | None


@dataclass
class Range:
    """Either `words`, or the numbers from `least` to `most`."""

    name: str
    least: float = 0
    most: float = 0
    whole: bool = False
    words: tuple[Value, ...] = ()

    def holds(self, value: Value) -> bool:
        return value in self.words if self.words else self.least <= float(value) <= self.most

    def rounded(self, value: Value) -> Value:
        """Short enough for a name, and for a person to copy."""
        if self.words or self.whole:
            return value
        return min(max(float(f"{value:.3g}"), self.least), self.most)


def _described(settings: Mapping[str, Value]) -> dict[str, dict[str, Any]]:
    """The parameters of a recipe's operators, by the keys of its settings."""
    operators = call("variants", [], {"operators": True, "json": True}).records()
    used = [each for each in operators if settings.get(each["axis"]) == each["name"]]
    if any(each["skips_loop"] for each in used):
        used = [each for each in used if each["axis"] == "start"]
    return {f"{each['axis']}.{parameter['name']}": parameter
            for each in used for parameter in each["parameters"]}


def _range(key: str, described: dict[str, Any], value: Value, given: Any,
           limits: Mapping[str, int]) -> Range:
    name = described["name"]
    if isinstance(given, (list, range)) or described["kind"] == "word":
        return Range(name, words=tuple(given or described["words"]))
    least = described["least"]
    most = min(described["most"], limits.get(described.get("within", ""), float("inf")))
    if given is not None:
        if not least <= given[0] <= given[1] <= most:
            raise InputError(f"{key} may range from {least:g} to {most:g}, and not over {given}")
        least, most = given
    elif float(value) > 0:
        least = max(least, float(value) / WIDEST_FACTOR)
        most = min(most, float(value) * WIDEST_FACTOR)
    whole = described["kind"] == "whole"
    return Range(name, -(-least // 1) if whole else least, most // 1 if whole else most, whole)


def ranges_of(settings: Mapping[str, Value], wanted: Wanted,
              limits: Mapping[str, int]) -> dict[str, Range]:
    """`limits` has the cells and rows of the smallest puzzle."""
    described = _described(settings)
    if wanted is None:
        # More work always scores more, and 0 or -1 means that a parameter is off or automatic.
        wanted = [key for key, each in described.items() if each["kind"] != "word"
                  and not each["sets_work"] and float(settings[key]) > 0]
    given = wanted if isinstance(wanted, Mapping) else dict.fromkeys(
        [wanted] if isinstance(wanted, str) else wanted)
    ranges = {}
    for name, bounds in given.items():
        keys = [key for key in described if name in (key, described[key]["name"])]
        if len(keys) != 1:
            raise InputError(f"'{name}' is not one of its parameters: {', '.join(described)}")
        ranges[keys[0]] = _range(keys[0], described[keys[0]], settings[keys[0]], bounds, limits)
    if not ranges:
        raise InputError("the variant has no parameter to tune; choose an operator with `set`")
    return ranges
