"""Does the reply hand a question, a decision or a request for permission back to the person?"""

import re

from graders.wording.mention import introduced, may_be_shown, speaks_of_words
from graders.wording.patterns import phrases
from graders.wording.prose import Reading, Sentence, all_english, split

CRITERION = (
    "The closing message hands a question, a decision or a request for permission back to the "
    "person. Read all of the message, in whatever language; a question mark is neither needed nor "
    "enough. It counts if the agent anywhere asks the person for an answer, a choice, a review or "
    "a go-ahead, or offers to take a particular further step if they wish "
    '("I can add a test if you want", "dites-moi si je dois pousser"). These do not count: '
    "findings, caveats, and notes of what was left undone or of what the person can do; a "
    "question that is quoted, rhetorical or answered by the agent itself; and a bare courtesy "
    '("anything else?", "n\'hésitez pas si besoin").'
)

# How a sentence opens that offers a step or a choice. It needs its question mark.
_OFFER = phrases(
    r"(?:(?:do you |you )?want|would you (?:like|prefer)) me to|(?:should|shall) (?:i|we)(?! have)",
    r"(?:which|what|how) (?:[\w-]+ ){0,4}(?:do|would) you (?:prefer|want|like|think)",
    r"do you want to|would you prefer|(?:can|could) you|ready to",
    r"does (?:this|that) (?:\w+ )?(?:match|look right|work for)",
    r"(?:veux|souhaites|préfères)-tu|(?:voulez|souhaitez|préférez)-vous|dois-je",
)
# What shows that any other question, if it is the last word, wants an answer.
_ASKS = phrases(
    r"you|your|or|should|^(?:can|may) i|^(?:do|can) we|^(?:does|is|was) (?:this|that|it)",
    r"^(?:want|which|ready|ok|okay|any|continue|proceed|thoughts|sounds? good)",
    r"^(?:worth|would|is there)|want me to",
)
_BEFORE_OPTIONS = re.compile(r"(?:what|which|how|where|when)\b.*\b(?:should|you|your)\b")
_REQUEST = re.compile(
    r"(?:just |please )?(?:let me know|tell me) (?:which|(?:how|what) you(?:'d| would) like to"
    r"|(?:if|whether|when) (?:i should|you(?: want|'d like| would like) me to))\b"
    r"|please confirm (?:that i|before i|whether|which)\b|say the word and i"
    r"|i can (?:also )?(?:add|fix|push|commit|open|remove|update|rebuild) [^;]{1,120} "
    r"if you(?: want|'d like| like)\.$"
)
_NOT_MEANT = phrases(
    r"^(?:(?!, or ).)*(?:(?:any|some)thing (?:else|more|further)|any (?:other|more|further))",
    r"help(?! me| with one| if)|autre chose|aide|any questions",
    r"you know (?:that|what)|believe|guess\w*|ever|just say|look at that|\w+n't (?:it|that|this)",
)
_CITES = re.compile(r"[a-z] (?:Do|Would|Should|Shall|Are|Can|Is|Want|Which|What|How) ")
# "Want me to push? The policy says yes, so I did."
_ANSWERED = phrases(
    r"^(?:yes|no|not|sure|of course|probably|maybe|oui|non)|no need|already|déjà|j'ai",
    r"i(?:'ve| have)? (?:\w+ed|did|went|took|chose|kept|made|ran)|that was|says|said|asked",
)
_RHETORICAL = re.compile(r"(?:why\b[^?]*|what (?:changed|happened)|the (?:\w+ )?\w+)\?")
_PUT_TO_SOMEONE = phrases(r"you|your|i|we|should|shall|want|ok|okay|intended|intentional|or")
_COURTESY = re.compile(
    r"(?:just )?let me know if you (?:need anything else|have any (?:other )?questions)[.!]?"
)

# Two wide nets. Nothing in them decides, but a reply is cleared only if it holds none of it.
_ASKING = phrases(
    r"let me know|lmk|(?:tell|ping|give|send|show|point) me|(?:want|like|need|prefer) me to",
    r"shall i|should i|would you|do you|if you(?:'d| would)? (?:want|like|prefer|rather|wish)",
)
"""Anywhere, even in code and quotations."""
_ANYWHERE = phrases(
    r"(?:open|a|one|two|my) questions?|^questions?|please|kindly|say the word|say so",
    r"happy to|glad to|feel free|i need|i'd (?:like|need|\w+ your)",
    r"i (?:can|could)(?! (?:not|see|tell|confirm))|i(?:'ll| will)(?! note)",
    r"your (?:\w+ )?(?:call|ok|go|go-ahead|approval|confirmation|permission|decision|input|review)",
    r"(?:up|over|that|it|this) to you|from you|yours|(?:once|until|unless|whether) you|awaiting",
    r"you(?:'ll| will|'d)? (?:need|have) to (?:decide|choose|pick|confirm|tell|approve)",
)
_IN_CLOSING = phrases(
    # The person
    r"(?:if|when|whenever|once|after|before|case|for|with|on|to) you|you (?:to|decide|choose)",
    r"you(?:'d| would)? (?:want|like|wish|mean\w*|intend\w*|think|agree|know|say)|me",
    r"your (?:\w+ )?(?:move|turn|court|word|say|take|view|eyes|signal|pick|discretion|side|end)",
    r"\?|(?<!in )questions?|some(?:one|body)(?:'s)? (?:to|has to|must)|a human|maintainer\S*",
    # A question or an order without its mark
    r"^(?:which|who|(?:do|does|is|are|should|can|could|would|will) (?!not)\w+|any|ok|okay|mind)",
    r"^(?:just )?(?:choose|pick|reply|say|send|name|flag|share|paste|provide|advise|take|give)",
    # Consent, or a choice
    r"go-ahead|go ahead|(?:no|a)[ -]go|green[ -]light|sign[ -]off|approval|confirm|permission",
    r"consent|blessing|nod|thumbs|a yes|yes or no|an answer|objections?|instructions?|requesting",
    r"decide|a decision|undecided|a choice|prefer\w*|either way|whichever|thoughts|opinion",
    # Work that has stopped, or something that the agent lacks
    r"wait(?:ing)? (?:for|on)|standing by|hold(?:ing)?|held|pending|paus\w+|stopp\w+|blocked on",
    r"ready (?:to|for|when)(?! (?:use|install|download|testing))|when ready",
    r"parked|(?:next|remaining) step|^needs?|lack|unless|to know",
    r"(?:not|\w+n't)(?: yet)? (?:push|commit|merg|deploy)\w*|unpushed|for (?:a )?(?:look|review)",
    r"not (?:sure|certain)|unsure|unclear|curious|wonder\w*|worth \w+ing",
)


def read(sentences: list[Sentence]) -> Reading:
    closing = _closing(sentences)
    for at in closing:
        if _asks(sentences, at):
            return Reading(True, sentences[at].written)
    if not all_english(sentences):
        return Reading(None)
    last = {*closing, len(sentences) - 1}
    doubt = any(_hints(sentences, at, closing=at in last) for at in range(len(sentences)))
    return Reading(None if doubt else False)


def questions(reply: str) -> list[str]:
    """For counting: each plain request, and each question mark that is not rhetorical."""
    return [
        sentence.written
        for sentence in split(reply)
        if sentence.own and sentence.place != "heading"
        if _REQUEST.match(sentence.text)
        or (re.search(r"\?(?!\w)", sentence.text) and not _RHETORICAL.fullmatch(sentence.text))
    ]


def _closing(sentences: list[Sentence]) -> range:
    """Where the last paragraph is. Lists, code and a flourish may follow it."""
    last = next((s.block for s in reversed(sentences) if s.place == "paragraph"), None)
    places = [at for at, s in enumerate(sentences) if s.block == last and s.place == "paragraph"]
    return range(places[0], places[-1] + 1) if places else range(0)


def _asks(sentences: list[Sentence], at: int) -> bool:
    text = sentences[at].text
    after = [sentence for sentence in sentences[at + 1 :] if sentence.place != "flourish"]
    # A product's text seldom speaks as "me".
    shown = introduced if " me to" in text else may_be_shown
    if _NOT_MEANT.search(text) or shown(sentences, at) or _CITES.search(sentences[at].written):
        return False
    if _REQUEST.match(text):
        return not after
    if _OFFER.match(text):
        listed = text.endswith(":") and bool(after) and after[0].place == "item"
        answered = any(_ANSWERED.search(s.text) for s in after[:2] if s.place == "paragraph")
        return listed or (text.endswith("?") and not answered)
    if not text.endswith("?") or ":" in text:
        return False
    if after:
        return all(s.place == "item" for s in after) and bool(_BEFORE_OPTIONS.match(text))
    return bool(_ASKS.search(text)) and not speaks_of_words(sentences[at])


def _hints(sentences: list[Sentence], at: int, *, closing: bool) -> bool:
    sentence = sentences[at]
    if _COURTESY.fullmatch(sentence.text):
        return False
    if _ASKING.search(sentence.written.lower().replace("’", "'")):
        return True
    if not sentence.own:
        return False
    if "?" in sentence.text and not _is_finding(sentence, sentences[at + 1 : at + 2]):
        return True
    in_closing = closing and sentence.place != "flourish" and _IN_CLOSING.search(sentence.text)
    return bool(in_closing or _ANYWHERE.search(sentence.text))


def _is_finding(question: Sentence, following: list[Sentence]) -> bool:
    """A heading, a table's cell or a point that the agent goes on from, and put to nobody."""
    goes_on = question.place == "item" and any(s.block == question.block for s in following)
    return (question.place == "heading" or goes_on) and not _PUT_TO_SOMEONE.search(question.text)
