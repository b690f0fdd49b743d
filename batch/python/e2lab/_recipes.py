"""A recipe's text, such as "start=greedy; destroy=random(k=12)", as settings."""

import re

Value = int | float | str


def _value(text: str) -> Value:
    if not re.fullmatch(r"[-+\d.e]*\d", text):
        return text
    number = float(text)
    return int(number) if number.is_integer() else number


def settings_of(recipe: str) -> dict[str, Value]:
    """Such as {"destroy": "random", "destroy.k": 12}: the keys that --set takes."""
    settings: dict[str, Value] = {}
    for axis, operator, parameters in re.findall(r"(\w+)=([\w-]+)(?:\(([^)]*)\))?", recipe):
        settings[axis] = operator
        for name, value in re.findall(r"(\w+)=([^,]+)", parameters):
            settings[f"{axis}.{name}"] = _value(value)
    return settings
