"""Recognises text by the grammar in a page's `ebnf` blocks, whose notation that page explains."""

import functools
import re

SYMBOL = re.compile(r'"[^"]+"|/\S+/|\w+|\S')
SPACE = re.compile(r"(\s|//.*)*")
CLOSERS = {"(": ")", "[": "]", "{": "}"}


def token(pattern):
    compiled = re.compile(pattern, re.ASCII)

    def ends(text, at):
        found = compiled.match(text, at)
        return {SPACE.match(text, found.end()).end()} if found else set()

    return ends


def sequence(parts):
    def ends(text, at):
        places = {at}
        for part in parts:
            places = {end for place in places for end in part(text, place)}
        return places

    return ends


def repetition(part):
    def ends(text, at):
        places = latest = {at}
        while latest:
            latest = {end for place in latest for end in part(text, place)} - places
            places = places | latest
        return places

    return ends


def choice(parts):
    return lambda text, at: set().union(*(part(text, at) for part in parts))


class Grammar:
    """Each rule becomes a function from a text and a position to all positions where it can end."""

    def __init__(self, page, with_extensions=True):
        lines = "".join(re.findall(r"```ebnf\n(.*?)```", page, re.DOTALL)).splitlines()
        kept = "\n".join(line[2:] for line in lines if with_extensions or line[:1] != "+")
        self.rules = {}
        for name, body in re.findall(r"^(\w+) *=(.*(?:\n .*)*)", kept, re.MULTILINE):
            symbols = [*SYMBOL.findall(body), ")"]
            self.rules[name] = functools.cache(self.read_choice(symbols, ")"))

    def read_choice(self, symbols, closer):
        alternatives = [[]]
        while (symbol := symbols.pop(0)) != closer:
            if symbol == "|":
                alternatives.append([])
            elif symbol == "-":
                kept, excluded = alternatives[-1].pop(), self.read_item(symbols.pop(0), symbols)
                alternatives[-1].append(lambda *at, a=kept, b=excluded: a(*at) - b(*at))
            else:
                alternatives[-1].append(self.read_item(symbol, symbols))
        return choice([sequence(parts) for parts in alternatives])

    def read_item(self, symbol, symbols):
        if symbol in CLOSERS:
            inner = self.read_choice(symbols, CLOSERS[symbol])
            return {"(": inner, "[": choice([inner, sequence([])]), "{": repetition(inner)}[symbol]
        if symbol[0] == "/":
            return token(symbol[1:-1])
        if symbol[0] == '"':
            return token(re.escape(symbol[1:-1]) + (r"\b" if re.match(r"\w", symbol[-2]) else ""))
        return lambda text, at: self.rules[symbol](text, at)

    def recognises(self, text):
        ends = self.rules["file"](text, SPACE.match(text).end())
        for rule in self.rules.values():
            rule.cache_clear()
        return len(text) in ends
