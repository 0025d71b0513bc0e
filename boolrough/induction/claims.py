"""Rules as other people write them. Text is parsed, never evaluated."""

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from boolrough.errors import InputError, about
from boolrough.files import labelled_lines, parse_json, read_text
from boolrough.induction.rule import Rule
from boolrough.names import as_list

QUOTED = r'"(?:[^"]|"")*+"'
ARROW, AND, OR = r"\s+then\s+|=>|-+>|→", r"\s+and\s+|&+|∧", r"\s+or\s+|\|"
Parts: TypeAlias = tuple[list[tuple[str, Any]], str | None, list[Any], Mapping[str, str]]


class ClaimedRule(NamedTuple):
    """A rule that is yet to be held against a table."""

    label: str
    conditions: list[tuple[str, Any]]
    target: str | None
    decisions: list[Any]
    signs: Mapping[str, str]  # as far as the claim states them


def claimed_rules(rules: Any) -> list[ClaimedRule]:
    """Rules from a file, or from a list of `Rule`s, sentences, dictionaries or pairs."""
    if isinstance(rules, str | os.PathLike):
        labelled = _read(rules)
    else:
        labelled = {f"rule {number}": rule for number, rule in enumerate(as_list(rules), start=1)}
    claims = []
    for label, rule in labelled.items():
        with about(label):
            claims.append(ClaimedRule(label, *_parts(rule)))
    return claims


def _read(path: str | os.PathLike[str]) -> dict[str, Any]:
    text, name = read_text(path)[0], os.fspath(path)
    if text.lstrip()[:1] in ("[", "{"):
        data = parse_json(text, path)
        listed = as_list(data.get("rules", [data]) if isinstance(data, dict) else data)
        if isinstance(data, dict) and "signs" in data:  # a saved rule set states them once for all
            listed = [
                {**rule, "signs": data["signs"]} if isinstance(rule, dict) else rule
                for rule in listed
            ]
        return {f"rule {number}": rule for number, rule in enumerate(listed, start=1)}
    lines = labelled_lines(text).items()
    # LERS puts a line of three counts above each rule.
    found = {label: line for label, line in lines if not re.fullmatch(r"[#!].*|[0-9, ]*", line)}
    if not found:
        raise InputError(f"{name!r} holds no rules")
    return found


def _parts(rule: Any) -> Parts:
    if isinstance(rule, str):
        return _parse(rule)
    if isinstance(rule, Rule):
        return (
            list(rule.conditions.items()),
            rule.target,
            list(rule.decisions),
            {name: rule.signs.get(name, "=") for name in rule.conditions},
        )
    pair = (rule.get("conditions"), rule.get("decision")) if isinstance(rule, Mapping) else rule
    if isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[0], Mapping):
        decisions = as_list(pair[1])
        values = [*pair[0].values(), *decisions]
        if (
            decisions
            and None not in decisions
            and not any(isinstance(v, list | dict) for v in values)
        ):
            stated = rule.get("signs") if isinstance(rule, Mapping) else None
            signs = (
                {name: stated.get(name, "=") for name in pair[0]}
                if isinstance(stated, Mapping)
                else {}
            )
            return list(pair[0].items()), None, decisions, signs
    raise InputError("a rule needs conditions, from names to single values, and a decision")


def _parse(sentence: str) -> Parts:
    """`IF a = 1 AND b = 2 THEN d = x`, `(a=1)&(b=2)=>(d=x[9])` or `(a, 1) & (b, 2) -> (d, x)`."""
    sentence = re.sub(r"^\s*(?:[0-9]+[.:)]\s+)?(?:if\s+)?", "", sentence, flags=re.IGNORECASE)
    sides = _split(sentence, ARROW)
    if len(sides) != 2:
        raise InputError("a rule needs one THEN, => or ->")
    tests = [] if sides[0].casefold() in ("", "true") else _split(sides[0], AND)
    # What follows the conclusion in brackets, or after RSES's closing one, is the rule's support.
    conclusion = re.sub(r"\[[^\[\]\"]*\](?=\)|$)|(?<=\))\s+[0-9]+$", "", sides[1]).strip()
    first, *others = _split(conclusion, OR)
    target, sign, decision = _test(first)
    if sign != "=":
        raise InputError(f"{first!r} is not a test for equality")
    more = [_test(other)[2] if len(_split(other, "=")) > 1 else _unquote(other) for other in others]
    parsed = list(map(_test, tests))
    signs = {name: sign for name, sign, _ in parsed}
    return [(name, value) for name, _, value in parsed], target, [decision, *more], signs


def _test(text: str) -> tuple[str, str, str]:
    is_bracketed = text[:1] + text[-1:] == "()"
    inner = text[1:-1] if is_bracketed else text
    if len(_split(inner, "!=|[≤≥≠]")) > 1:
        raise InputError(f"{text!r} is not a test for equality; quote a value with such signs")
    if len(_split(inner, OR)) > 1:
        raise InputError(f"{text!r} gives a choice, and a condition has one value")
    sign = next((sign for sign in (">=", "<=", "~") if len(_split(inner, sign)) > 1), "=")
    parts = _split(inner, "==?" if sign == "=" else sign)
    parts = _split(inner, ",") if is_bracketed and len(parts) == 1 else parts
    if len(parts) != 2 or not all(parts):
        raise InputError(f"{text!r} is not of the form name = value")
    return _unquote(parts[0]), sign, _unquote(parts[1])


def _split(text: str, separator: str) -> list[str]:
    """The parts between the separators that are outside quotes."""
    marks = [
        mark for mark in re.finditer(f"{QUOTED}|({separator})", text, re.IGNORECASE) if mark[1]
    ]
    starts, ends = [0, *(mark.end() for mark in marks)], [*(mark.start() for mark in marks), None]
    return [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]


def _unquote(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(QUOTED, text) else text
