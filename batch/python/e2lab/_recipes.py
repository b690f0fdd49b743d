"""A recipe's text, such as "start=greedy; destroy=random(k=12)", as settings."""

import re

Value = int | float | str


def _value(text: str) -> Value:
    if not re.fullmatch(r"-?\d+(\.\d+)?(e[-+]\d+)?", text):
        return text
    number = float(text)
    return int(number) if number.is_integer() else number


def _arguments(text: str) -> list[str]:
    """Splits at the commas outside brackets, as formulas and pools have commas of their own."""
    arguments, depth = [""], 0
    for letter in text:
        depth += (letter in "([") - (letter in ")]")
        if letter == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += letter
    return [argument.strip() for argument in arguments if argument]


def operators_of(recipe: str) -> dict[str, str]:
    """Such as {"destroy": "random(k=12)"}."""
    return dict(re.findall(r"(\w+)=([^;]+)", recipe))


def settings_of(recipe: str) -> dict[str, Value]:
    """Such as {"destroy": "random", "destroy.k": 12}: the keys that --set takes."""
    settings: dict[str, Value] = {}
    for axis, operator in operators_of(recipe).items():
        settings[axis], _, arguments = operator.partition("(")
        for argument in _arguments(arguments[:-1]):
            name, _, value = argument.partition("=")
            settings[f"{axis}.{name}"] = _value(value)
    return settings
