"""The way into the checker: from a file or a certificate to its subject and its proof."""

from synth.check.core.claims import Claim, gathered
from synth.check.core.context import Context
from synth.check.core.documents import document_in
from synth.check.core.games.subjects import game_subject
from synth.check.core.proofs import check_evidence
from synth.check.core.subjects import Subject, TrickSubject, subject_in
from synth.errors import SynthError
from synth.reading import Json, as_list, only, require


def check_file(context: Context) -> Claim:
    """Check a strategy or a certificate."""
    document = document_in(context)
    kind = document["format"].removeprefix("synth-")
    if kind == "certificate":
        del document["format"], document["version"]
    elif kind != "strategy":
        raise SynthError(
            f"{context.path} is a {kind}, and no evidence: -o saves a table or a certificate"
        )
    return check_document(document, context)


def check_document(document: Json, context: Context) -> Claim:
    """Check a certificate, or the header of a strategy, about whatever it states."""
    if document.get("claim") == "cases":
        return check_cases(document, context)
    return check_evidence(subject_of(document, context), document, context)


def subject_of(document: Json, context: Context) -> Subject:
    """Make the trick or the game that a document states, which must be any that the user asked for."""
    if len(subject_in(document)) != 1:
        raise SynthError(f"{context.path} must state a trick, or else a game")
    if "game" in document:
        return game_subject(document["game"], context)
    make_subject = context.faster.get("trick", TrickSubject)
    subject: Subject = make_subject(document["trick"], has_deck=document.get("claim") != "limit")
    if len(context.games) == 1:
        raise SynthError(f"{context.path} is for a trick, and not for this game")
    if not subject.is_stated_by({"trick": document["trick"] | context.options}):
        raise SynthError(f"{context.path} is for {subject.title}, which is not the trick asked for")
    return subject


def check_cases(certificate: Json, context: Context) -> Claim:
    """Check a certificate for each of some settings. All must have those that the list states."""
    family = only(only(certificate, "game claim cases")["game"], "name set")
    require(as_list(certificate["cases"]), "claim", "the certificate lists no cases of a game")
    for case in certificate["cases"]:
        same_class = case["game"]["name"] == family["name"]
        same_settings = family["set"].items() <= case["game"]["set"].items()
        require(same_class and same_settings, "claim", "one of the cases is about another game")
    cases = [check_document(case, context) for case in certificate["cases"]]
    return gathered(Claim({"game": family}, "cases"), cases)
