"""What the English of a criterion says, as far as patterns can tell."""

import re
import unicodedata


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_NUMBER = r"(?<![\w.,-])-?\d+(?:,\d{3})*(?:[.,]\d+)?(?![.,:/-]?\d)"
_SUBJECT = r"^(?:(?:the|this) )?(?:[\w.'’-]+ ){0,3}?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"

PLACEHOLDER = any_of(r"tb[dc]|todo|\?+|-+|#(ref!|value!|name\?)")
TOLERANCE = any_of(
    r"\b(within|toleran\w+|exact(ly)?|precisely|between|range|nearest|round\w*|decimals?|[sd]\.?[fp]"
    r"|at (least|most)|(more|less|fewer|greater) than|or (more|less|fewer)|plus or minus|accept\w*"
    r"|up to|under|over|above|below|exceeds?|significant|m(in|ax)imum|limit|e\.g)\b",
    r"[±≤≥<>]|\+/?-|\d\S* ?(to|–|-) ?\D?\d",
)
DEMANDS_CONTENT = any_of(r"\b(empty|blank|exists?|must (be there|have|contain|show)|present)\b")
CALLED_A_PENALTY = any_of(
    r"[\[(]?(penalty|deduction|pitfall)( ?[\]):]| [-–—]) (?![\d$€£¥])",
    r"(penali[sz]e|deduct( \w+)?( points?| marks?)?) (if|for|when)\b",
)
ABOUT_FORM = any_of(
    r"\b(words|characters|pixels|px|dpi|pt|font|colou?r|margins?|wide|named|titled?|heading|header"
    r"|file ?name|format\w*|label\w*|axis|address\w*)\b"
)

_ANSWERS = any_of(
    _SUBJECT + r"(states|gives|reports|calculates|computes|estimates|identifies|names"
    r"|determines|finds|recommends|concludes|selects|quotes) (?!an? |at least |that )",
    r"\b(correct|correctly|accurate|accurately|the right(?![ -](column|side|hand)))\b",
)
_VALUES = any_of(_NUMBER, r"\(e\.g|\bsuch as\b|: \S", r'\bmentions\b.*["“]')
_LOCATOR = any_of(r"\b(slide|page|sheet|row|column|table|figure|section|clause|step|week) \d[\d.]*")
_FACTS = any_of(
    r"""["“‘(]|(?<!\w)'|\b(that|as|includ\w+)\b""",
    r"\b(is|are|was|were) (?!(\w+ly )?(correct|accurate|right|\w+ed)\b)",
)
_PROPER_NAME = re.compile(r"(?<=\w )[A-Z][a-z]")
_FORBIDS = any_of(
    r"^(no|none|nothing|never)\b",
    r"^there (is|are) no\b",
    _SUBJECT + r"((does|do|must|should) not|do(es)?n['’]t|never|avoids?|(is|are) free (of|from)"
    r"|(contains?|has|have|includes?|uses|makes) no)\b",
)
_ALSO_DEMANDS = any_of(
    r"^(states|says|notes|reports|finds)\b|\b(that|why|whether) .*\b(no|not)\b",
    r"\b(but|instead)\b",
)
_UNIT = (
    r"(?:(?:square|cubic|sq\.?) )?(?:[kmc]?[mglw]|ft|feet|inches|miles|acres|hectares|tonnes"
    r"|(?:kilo|centi|milli)?(?:met(?:re|er)|lit(?:re|er)|gram)s)[²³23]?|kwh|k|x|lbs?|mpa|kn"
)
_LEADING_QUANTITY = re.compile(
    rf"(?:about |approximately |around |[~≈] ?)?([$€£¥]|(?-i:[A-Z]{{3}}) )? ?({_NUMBER})"
    rf"(?!(?:st|nd|rd|th)\b| {_MONTH})( ?[%°]| ?(?:{_UNIT})\b)?",
    re.IGNORECASE,
)
_STATED_DECIMAL = any_of(
    r"(?:\b(?:is|are|as|of|at|equals?|totals?|be) |[=:] ?)(?:about |approximately )?[$€£]?"
    r"(-?\d+(?:,\d{3})*\.\d+)(?![.\d(]*\d)"
)


def plain(text: str) -> str:
    """Without case, spacing or punctuation, but with signs and decimal points."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(re.findall(r"-?\d+(?:\.\d+)*|[^\W\d]+|[<>=≤≥%+]", text)) or text


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+|\n\s*\n", text)


def asks_for_an_answer(text: str) -> bool:
    return bool(_ANSWERS.search(text))


def gives_values(text: str) -> bool:
    return bool(_VALUES.search(_LOCATOR.sub("", text)))


def states_a_fact(text: str) -> bool:
    return gives_values(text) or bool(_FACTS.search(text) or _PROPER_NAME.search(text))


def only_forbids(text: str) -> bool:
    found = _FORBIDS.search(text)
    return bool(found and " and " not in found[0] and not _ALSO_DEMANDS.search(text))


def leading_quantity(reference: str) -> str | None:
    """The measured or calculated number that a reference starts with: no count, date or year."""
    found = _LEADING_QUANTITY.match(reference)
    if found is None:
        return None
    currency, number, unit = found.groups()
    is_count_or_year = re.fullmatch(r"\d{1,2}|(19|20)\d\d|0\d+", number)
    return number if currency or unit or not is_count_or_year else None


def stated_decimal(text: str) -> str | None:
    found = _STATED_DECIMAL.search(text)
    return found[1] if found else None


def is_among_numbers(number: str, text: str) -> bool:
    return _value(number) in map(_value, re.findall(_NUMBER, text))


def _value(number: str) -> float:
    return float(re.sub(r",(?=\d{3}(\D|$))", "", number).replace(",", "."))
