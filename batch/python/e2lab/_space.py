"""What `tune` varies, and over which values, from the operators' own descriptions."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ._errors import InputError
from ._program import call, spelled
from ._recipes import Value, settings_of

# An operator allows far more than is ever good, so a range stays this close to the parent's value.
WIDEST_FACTOR = 8
CONSTANTS = ("a", "b", "c")
CONSTANT: dict[str, Any] = {"kind": "real", "least": -1e9, "most": 1e9, "default": 1}

Wanted = Iterable[str] | Mapping[str, Any] | None
Settings = dict[str, Value]
Described = dict[str, Any]


@dataclass
class Range:
    """Either `words`, or the numbers from `least` to `most`."""

    least: float = 0
    most: float = 0
    whole: bool = False
    words: tuple[Value, ...] = ()

    def rounded(self, value: Value) -> Value:
        """Short enough for a name, and for a person to copy."""
        if self.words or self.whole:
            return value
        return min(max(float(f"{value:.3g}"), self.least), self.most)


def _range(key: str, described: Described, value: Value, given: Any,
           limits: Mapping[str, int]) -> Range:
    if isinstance(given, (list, range)) or described["kind"] == "word":
        return Range(words=tuple(spelled(word) if isinstance(word, (list, tuple)) else word
                                 for word in given or described["words"]))
    if described["kind"] in ("formula", "pool", "token") or (
            given is None and isinstance(value, str)):
        raise InputError(f"{key} is no number, so give a list of its values to try")
    least = described["least"]
    most = min(described["most"], limits.get(described.get("within", ""), float("inf")))
    if given is not None:
        if not least <= given[0] <= given[1] <= most:
            raise InputError(f"{key} may range from {least:g} to {most:g}, and not over {given}")
        least, most = given
    elif float(value) != 0 and (float(value) > 0 or described["name"] in CONSTANTS):
        low, high = sorted([float(value) / WIDEST_FACTOR, float(value) * WIDEST_FACTOR])
        least, most = max(least, low), min(most, high)
    elif described["name"] in CONSTANTS:
        least, most = -1, 1
    whole = described["kind"] == "whole"
    return Range(-(-least // 1) if whole else least, most // 1 if whole else most, whole)


def _operator_name(text: Value) -> str:
    return str(text).partition("(")[0].strip()


def _value_in(settings: Settings, key: str) -> Value | None:
    """A pool's constants stand in the text of its members."""
    axis, _, name = key.partition(".")
    in_pool = re.search(rf"\b{name}=([^,)]+)", str(settings.get(f"{axis}.pool")))
    return float(in_pool[1]) if name in CONSTANTS and in_pool else settings.get(key)


class Space:
    """Ranges by label. An axis is its own label. A parameter counts only for a candidate that has
    its operator, and its label says which, as "accept.t0 of anneal"."""

    def __init__(self, recipe: str, wanted: Wanted, limits: Mapping[str, int]) -> None:
        """`limits` has the cells, rows and columns of the smallest puzzle."""
        self._parent = settings_of(recipe)
        self._limits = limits
        self._operators = {(each["axis"], each["name"]): each for each in
                           call("variants", [], {"operators": True, "json": True}).records()}
        self.ranges: dict[str, Range] = {}
        if wanted is None:
            wanted = self._numbers_of_parent()
        given = wanted if isinstance(wanted, Mapping) else dict.fromkeys(
            [wanted] if isinstance(wanted, str) else wanted)
        self._axes = list(dict.fromkeys(axis for axis, _ in self._operators if axis in given))
        for axis in self._axes:
            self.ranges[axis] = Range(words=self._choices(axis, given[axis]))
        # Constants go last: whether one counts depends on the formulas that were chosen.
        for name in sorted(given, key=lambda name: name.split(".")[-1] in CONSTANTS):
            if name not in self._axes:
                self._add_parameter(name, given[name])
        if not self.ranges:
            raise InputError("the variant has no parameter to tune; choose an operator with `set`")

    def _choices(self, axis: str, given: Any) -> tuple[str, ...]:
        known = [name for own, name in self._operators if own == axis]
        if given is None:
            return tuple(name for name in known if not self._operators[axis, name]["skips_loop"])
        choices = tuple([given] if isinstance(given, str) else given)
        for choice in choices:
            if _operator_name(choice) not in known:
                raise InputError(f"'{choice}' is no {axis} operator: {', '.join(known)}")
        return choices

    def _parameters(self) -> Iterator[tuple[str, str, Described]]:
        """The key, the operator and the description of each that a candidate may have."""
        loops = "repair" in self._parent
        for (axis, name), operator in self._operators.items():
            choices = self.ranges[axis].words if axis in self.ranges else [self._parent.get(axis)]
            if name in map(_operator_name, map(str, choices)) and (loops or axis == "start"):
                own = operator["parameters"]
                if any(each["kind"] == "pool" for each in own):
                    own = [*own, *({**CONSTANT, "name": each} for each in CONSTANTS)]
                yield from ((f"{axis}.{each['name']}", name, each) for each in own)

    def _parent_value(self, key: str, operator: str) -> Value | None:
        is_own = self._parent.get(key.partition(".")[0]) == operator
        return _value_in(self._parent, key) if is_own else None

    def _numbers_of_parent(self) -> list[str]:
        # More work always scores more, and 0 or -1 means that a parameter is off or automatic.
        return [key for key, operator, each in self._parameters()
                if each["kind"] in ("whole", "real") and not each.get("sets_work")
                and isinstance(value := self._parent_value(key, operator), (int, float))
                and (float(value) > 0 or each["name"] in CONSTANTS)]

    def _add_parameter(self, name: str, given: Any) -> None:
        every = list(self._parameters())
        found = [each for each in every if name in (each[0], each[2]["name"])]
        if not found or (len({key for key, _, _ in found}) > 1 and name not in CONSTANTS):
            keys = ", ".join(dict.fromkeys(key for key, _, _ in every))
            raise InputError(f"'{name}' is not one of its parameters: {keys}")
        for key, operator, described in found:
            value = self._parent_value(key, operator)
            self.ranges[f"{key} of {operator}"] = _range(
                key, described, described["default"] if value is None else value, given,
                self._limits)

    def _counts(self, label: str, settings: Settings) -> bool:
        key, _, operator = label.partition(" of ")
        axis, _, name = key.partition(".")
        if not operator:
            return True
        if _operator_name(settings.get(axis, self._parent.get(axis, ""))) != operator:
            return False
        texts = settings if axis in settings else {**self._parent, **settings}
        own = " ".join(str(text) for each, text in texts.items() if each.startswith(axis))
        return name not in CONSTANTS or bool(re.search(rf"\b{name}\b", own))

    def candidate(self, choose: Callable[[str, Range], Value]) -> Settings:
        """The settings of one candidate, with a value from `choose` for each label that counts."""
        settings: Settings = {}
        for label, values in self.ranges.items():
            if self._counts(label, settings):
                settings[label.partition(" of ")[0]] = choose(label, values)
        return settings
