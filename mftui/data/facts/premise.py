"""Picking out the premise of a film from the opening of its Wikipedia article."""

import re

_SENTENCE_END = re.compile(
    r"(?:(?<=[a-z0-9)\"”][.!?])|(?<=[a-z][.!?][\"”])|(?<=[A-Z]{2}\.))"
    r"(?<!\b[DMJS]r\.)(?<!\b[SLM]t\.)(?<!\bMrs\.)(?<!\b[Mv]s\.)(?<!\bVol\.)(?<!\bBros\.)"
    r" (?=[A-Z\"“])"
)
_TELLS = re.compile(
    r"^(?:In the (?:film|movie|story)|Set (?:in|on|during|against))\b"
    r"|\b(?:(?:[Tt]he|[Ii]ts|film's) (?:plot|story|narrative) (?!was|by|is based)"
    r"|follows|tells|depicts|chronicles|recounts|portrays|explores|documents|concerns"
    r"|(?:revolves|cent(?:er|re)s|focuses) (?:on|around)|(?:is|film) about"
    r"|stars [^,]{3,40} as an? )"
)
_CREDITS = re.compile(
    r"\b(?:(?:directed|written|produced|distributed|composed) by|stars|starring|co-star\w*|cast"
    r"|screenplay|based on|adapt\w+|sequel|remake|instal+ment|premiered?|released|box.office"
    r"|gross\w+|budget|filming|filmed|photography|critics|reviews|acclaim|awards?|nominat\w+"
    r"|supporting roles|directorial)\b",
    re.IGNORECASE,
)


def premise(opening: str) -> str:
    """Return the sentences that tell the story or, if none does, the whole first paragraph."""
    paragraphs = [_SENTENCE_END.split(paragraph) for paragraph in opening.split("\n")]
    for number, sentences in enumerate(paragraphs[:2]):
        # Start at a sentence with words like "follows" or "tells", or at one without credits in the
        # first paragraph, except its opening "X is a 1995 crime film by Y".
        for at, sentence in enumerate(sentences):
            if _TELLS.search(sentence) or (at and not number and not _CREDITS.search(sentence)):
                rest = sentences[at + 1 :]
                ends = (n for n, later in enumerate(rest) if _is_credits(later))
                return " ".join([sentence, *rest[: next(ends, len(rest))]])
    return " ".join(paragraphs[0])


def _is_credits(sentence: str) -> bool:
    return bool(_CREDITS.search(sentence)) and not _TELLS.search(sentence)
