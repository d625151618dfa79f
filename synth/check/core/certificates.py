"""Limits, and which kind of proof each certificate goes to.

A certificate claims that a trick is possible or impossible, or gives bounds on its *limit*, the
largest deck for which it is possible.

Theorem. If a trick is possible with `lower` faces and impossible with `upper` + 1, then its limit lies
from `lower` to `upper`.

Proof. A strategy serves every smaller deck too, since a hand is shown with its own cards alone.

Theorem. If a trick is possible with all cards face up, then it is possible when some may lie face down.

Proof. The assistant need not turn any over.
"""

import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from synth.check.core.cards.commuting import check_commuting
from synth.check.core.cards.flows import check_card_flow
from synth.check.core.cards.limits import sides_of_limit
from synth.check.core.cards.orbits import SmallPack
from synth.check.core.claims import (
    Claim,
    Request,
    body_of,
    document_in,
    lists_moves,
    same_trick,
    subject_in,
)
from synth.check.core.drat.hints import Hints
from synth.check.core.drat.proofs import Clauses, check_drat
from synth.check.core.games.crowds import check_crowd, crowd_in, needs_of
from synth.check.core.games.formulas import SortedGame, game_formula
from synth.check.core.games.loading import (
    LoadedGame,
    MissingSettingsError,
    how_to_name_rules,
    load_named_game,
    source_for,
)
from synth.check.core.games.moves import CountedGame, usable_moves, value_of
from synth.check.core.games.parts import check_parts
from synth.check.core.games.strategies import check_game_table, game_table_in
from synth.check.core.tables.kinds import check_strategy_file
from synth.check.core.tricks.as_games import TrickGame
from synth.check.core.tricks.counting import check_construction, check_counting
from synth.check.core.tricks.formulas import face_down_formula
from synth.check.core.tricks.matchings import (
    Capacity,
    Network,
    check_matching,
    count_trapped_by_hand,
)
from synth.check.core.tricks.packings import check_packings
from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Shape
from synth.check.core.tricks.squares import check_squares
from synth.reading import (
    InvalidError,
    Json,
    Tick,
    as_list,
    at_most,
    file_in,
    number,
    only,
    require,
)
from synth.rules.cards.definition import TemplateGame
from synth.rules.cards.numbered import NumberedGame

FACE_DOWN_OPTIONS = ("deck", "hand", "rotations", "layout", "guesses", "face_down")
"""All that the proofs about face-down tricks allow for."""
LEFT_OUT: dict[str, str] = {}
"""In a checker for only some evidence: each name that it lacks, with the section that has it."""


class Checker:
    """Checks files and certificates. It raises InvalidError at the first fault."""

    def __init__(
        self, folder: Path, request: Request | None = None, progress: Tick | None = None
    ) -> None:
        """`folder` holds the files that a certificate names."""
        self.folder = folder
        self.request = request or Request()
        self.progress = progress
        self.unchecked: list[str] = []  # Steps that were passed over, so that nothing is proved.
        self.cited: list[str] = []  # Published theorems that were used.
        self.served = (0, 0)  # The situations that a flow serves, and all that there are.
        self.last_templates: TemplateGame | None = None  # The two sides of a limit share it.

    def file(self, path: Path, *formats: str) -> Claim:
        """Check a file in one of these formats, and return what it claims."""
        document = document_in(path)
        format = document.get("format") if document else "synth-strategy"
        if format not in formats:
            raise ValueError(f"{path.name} is not a {' or '.join(formats)} of version 1 or 2")
        if format == "synth-strategy":
            claim = self.strategy(path, document)
        elif "game" in document:
            claim = self.named_game(body_of(document, format, path.name))
        else:
            self.certificate(body_of(document, format, path.name))
            claim = self.claim_in(document)
        if self.request.trick:
            stated = claim.about.get("trick")
            agrees = stated is not None and same_trick(stated, stated | self.request.trick)
            require(agrees, "claim", "the file is not about the trick that was asked for")
        return claim

    def claim_in(self, certificate: Json) -> Claim:
        """Say what the certificate that was last checked claims."""
        claim = Claim(subject_in(certificate), certificate["claim"])
        if claim.verdict == "limit":
            upper = number(certificate["upper"]) if "upper" in certificate else None
            lower = number(certificate.get("lower", 0))
            return claim._replace(lower=lower, upper=upper, unbounded="unbounded" in certificate)
        served, situations = self.served
        if situations and (claim.verdict == "possible" or "served" in certificate):
            return claim._replace(served=served, situations=situations)
        return claim

    def strategy(self, path: Path, document: Json) -> Claim:
        """Check a strategy that the referee has named, who must say what a .csv file is for."""
        is_csv = path.suffix.lower() == ".csv"
        if not lists_moves(path, document):
            options = self.stated_trick() if is_csv else None
            return self.trick_strategy(path, options, self.request.partial)
        if not is_csv:
            about = subject_in(document)
        elif self.request.trick:
            about = {"trick": self.stated_trick()}
        elif len(self.request.games) == 1:
            about = {"game": {"name": self.request.games[0], "set": self.request.settings}}
        else:
            raise ValueError(
                "a .csv file does not say what it is for: give one --game with its --set, "
                "or --deck, --hand and the trick's other options"
            )
        require(len(about) == 1, "claim", "it must be about either a game or a trick")
        if "game" in about:
            return self.strategy_of_named_game(path, document, about)
        game = TrickGame(TrickRules(about["trick"]))
        return self.game_strategy(game, about, path, document, self.request.partial)

    def stated_trick(self) -> Json:
        """Return the options of the trick that the referee has stated for a .csv file."""
        if not self.request.trick.keys() >= {"deck", "hand"}:
            raise ValueError(
                "a .csv file does not say what it is for: "
                "give --deck, --hand and the trick's other options"
            )
        return self.request.trick

    def trick_strategy(self, path: Path, options: Json | None, partial: bool) -> Claim:
        """Check a strategy in one of the forms that only a trick has."""
        played = check_strategy_file(path, options, self.tick, partial)
        verdict = "partial" if played.partial else "possible"
        about = {"trick": played.rules.options}
        return Claim(about, verdict, played.served, played.situations, how=played.how)

    def strategy_of_named_game(self, path: Path, document: Json, about: Json) -> Claim:
        """Check a strategy for a game that is no trick, from the file that holds its rules."""
        settings = about["game"]["set"]
        try:
            loaded = self.load(about["game"])
            if loaded is None:
                return Claim(about, "partial" if document.get("partial") else "possible")
            game = loaded.rules
            if loaded.is_card_game:
                if "deck" not in settings:
                    raise MissingSettingsError("deck")
                game = self.with_deck(game, number(value_of(settings["deck"]), least=1))
        except MissingSettingsError as error:
            if document:
                raise
            flags = " ".join(f"--set {name}=..." for name in error.args)
            raise ValueError(
                f"a .csv file does not state the game's settings: give {flags}"
            ) from None
        claim = self.game_strategy(game, about, path, document, self.request.partial)
        return claim._replace(rules_file=loaded.file, hand=loaded.hand)

    def game_strategy(
        self, game: Any, about: Json, path: Path, document: Json, partial: bool
    ) -> Claim:
        """Play a strategy that lists the moves and the answers of a game."""
        table = game_table_in(path, document, partial)
        served, situations = check_game_table(game, table, self.tick)
        verdict = "partial" if table.partial else "possible"
        return Claim(about, verdict, served, situations, how="every row was played")

    def load(self, stated: Json) -> "LoadedGame | None":
        """Make the game that a file states. Without its rules, nothing is checked."""
        only(stated, "name set")
        source = source_for(self.request, stated["name"])
        if source is None:
            self.unchecked.append(how_to_name_rules(stated["name"]))
            return None
        return load_named_game(source, stated["set"], self.request.settings)

    def named_game(self, certificate: Json) -> Claim:
        """Check a certificate about a game that is no trick, from the file that holds its rules."""
        require("trick" not in certificate, "claim", "it is about a game and a trick at once")
        only(certificate["game"], "name set")
        if certificate["claim"] == "cases":
            return self.list_of_cases(certificate)
        known_claim = certificate["claim"] in ("possible", "impossible", "limit")
        require(known_claim, "claim", "the claim is none that is known")
        self.served = (0, 0)
        loaded = self.load(certificate["game"])
        if loaded is None:
            return self.claim_in(certificate)
        if loaded.is_card_game:
            self.card_game(loaded.rules, certificate)
        else:
            self.any_game(loaded.rules, certificate)
        claim = self.claim_in(certificate)
        return claim._replace(rules_file=loaded.file, defaults=loaded.defaults, hand=loaded.hand)

    def card_game(self, rules: Any, certificate: Json) -> None:
        """Check a claim about a card game: about its limit, or about the deck in its settings."""
        if certificate["claim"] == "limit":
            for side in sides_of_limit(self.templates(rules), certificate):
                self.card_game(rules, side)
            return
        deck = number(value_of(certificate["game"]["set"]["deck"]), least=1)
        templates = self.templates(rules)
        require(deck >= templates.smallest_deck(), "claim", "the deck has no situation")
        known_claim = certificate["claim"] in ("possible", "impossible")
        require(known_claim, "claim", "the claim is none that is known")
        if "orbits" in certificate:
            self.served = check_card_flow(SmallPack(templates), deck, certificate, self.tick)
        elif "commuting" in certificate:
            self.served = check_commuting(SmallPack(templates), deck, certificate)
        else:
            self.any_game(self.with_deck(rules, deck), certificate)

    def list_of_cases(self, certificate: Json) -> Claim:
        """Check a certificate for each of some settings. All must have those that the list states."""
        family = only(certificate, "game claim cases")["game"]
        require(as_list(certificate["cases"]), "claim", "the certificate lists no cases of a game")
        for case in certificate["cases"]:
            same_class = case["game"]["name"] == family["name"]
            same_settings = family["set"].items() <= case["game"]["set"].items()
            complaint = "one of the cases is about another game"
            require(same_class and same_settings, "claim", complaint)
        cases = [self.named_game(case) for case in certificate["cases"]]
        return Claim({"game": family}, "cases", cases=cases)

    def certificate(self, certificate: Json) -> None:
        """Check a certificate by the kind of proof that it holds."""
        claim = certificate["claim"]
        require(
            claim in ("possible", "impossible", "limit"), "claim", "the claim is none that is known"
        )
        self.admit(certificate)
        if claim == "limit":
            self.limit(certificate)
            return
        rules = self.rules(certificate["trick"])
        if claim == "possible" and "table" in certificate:
            only(certificate, "trick claim table")
            self.named_table(rules, certificate["table"])
        elif "general" in certificate:
            self.general(rules, certificate)
        elif not rules.face_down:
            self.matching(rules, certificate)
        elif claim == "possible" and "face_up" in certificate:
            only(certificate, "trick claim face_up")
            self.inner(certificate["face_up"], "possible", rules.options | {"face_down": False})
        else:
            self.face_down(rules, certificate)

    def limit(self, certificate: Json) -> None:
        """Check the bounds on a limit. A bound of 0 says that no deck is known to work, or can."""
        only(certificate, "trick claim lower upper possible impossible")
        # The trick comes without a deck. This one is enough for any hand.
        rules = self.rules(dict(deck=60, **certificate["trick"]))
        lower = number(certificate.get("lower", 0))
        decks = {}
        if lower:
            decks["possible"] = lower
        if "upper" in certificate:
            upper = number(certificate["upper"])
            fits = upper >= max(lower, rules.smallest_deck) or upper == lower == 0
            require(fits, "claim", "no deck fits those bounds")
            decks["impossible"] = max(upper + 1, rules.smallest_deck)
        sides = certificate.keys() & {"possible", "impossible"}
        require(decks and decks.keys() == sides, "claim", "each bound needs its evidence")
        for claim, deck in decks.items():
            self.inner(certificate[claim], claim, rules.options | {"deck": deck})

    def inner(self, certificate: Json, claim: str, options: Json) -> None:
        """Check a certificate within another, which must make this claim about just this trick."""
        is_same = self.rules(certificate["trick"]).options == options
        complaint = f"the {claim} side is about another trick"
        require(is_same and certificate["claim"] == claim, "claim", complaint)
        self.certificate(certificate)

    def matching(self, rules: TrickRules, certificate: Json) -> None:
        """Check a Hall violator or a flow, after any packings that give its capacities."""
        if certificate["claim"] == "impossible":
            only(certificate, "trick claim served flow packings violator")
        else:
            only(certificate, "trick claim served flow packings")
        packed: dict[Shape, Capacity] = {}
        if "packings" in certificate:
            packed, unchecked = check_packings(rules, certificate["packings"], self.tick)
            self.unchecked += unchecked
        self.served = check_matching(Network(rules, packed), certificate, self.count_trapped)

    def face_down(self, rules: TrickRules, certificate: Json) -> None:
        """Check every argument that a certificate gives about a face-down trick."""
        if certificate["claim"] == "possible":
            arguments = ["construction"]
        else:
            arguments = ["counting", "squares", "drat"]
        plain = TrickRules({key: rules.options[key] for key in FACE_DOWN_OPTIONS})
        applies = rules.options == plain.options and rules.hand > 1
        complaint = "a matching argument says nothing about a face-down trick"
        require(applies and certificate.keys() & arguments, "claim", complaint)
        keys = ["trick", "claim", *arguments]
        if "drat" in certificate:
            keys.append("cnf")
        only(certificate, " ".join(keys))

        if "construction" in certificate:
            check_construction(rules, certificate["construction"])
        if "counting" in certificate:
            self.cited += check_counting(rules, certificate["counting"])
        if "squares" in certificate:
            self.cited += check_squares(rules, certificate["squares"], self.tick)
        if "drat" in certificate:
            self.drat(face_down_formula(rules, self.tick), certificate)

    def drat(self, formula: "Clauses", certificate: Json) -> None:
        """Check that the proof which a certificate names refutes a formula."""
        cnf = self.read(certificate["cnf"]) if "cnf" in certificate else None
        proof = self.read(certificate["drat"])
        self.unchecked += check_drat(formula, cnf, proof, self.tick, self.hints)

    # `synth verify` runs the code above as it stands. It replaces only the methods below, since it
    # knows more games and formats, has arrays to count with, and keeps a clock.

    def admit(self, certificate: Json) -> None:
        """Refuse a proof that does not hold for the trick's variant. Here, `rules` refuses those."""

    def rules(self, options: Json) -> TrickRules:
        """Return the rules of the trick with these options."""
        return TrickRules(options)

    def named_table(self, rules: TrickRules, name: Json) -> None:
        """Check that the named file holds a whole strategy for this trick."""
        path = file_in(self.folder, name)
        document = document_in(path)
        if lists_moves(path, document):
            about = subject_in(document) if document else {"trick": rules.options}
            claim = self.game_strategy(TrickGame(rules), about, path, document, partial=False)
        else:
            options = rules.options if path.suffix.lower() == ".csv" else None
            claim = self.trick_strategy(path, options, partial=False)
        is_same = list(claim.about) == ["trick"] and same_trick(claim.about["trick"], rules.options)
        complaint = f"{name} is not a whole strategy for this trick"
        require(is_same and claim.verdict == "possible", "claim", complaint)
        self.served = (claim.served or 0, claim.situations or 0)

    def any_game(self, game: Any, certificate: Json) -> None:
        """Check a game's strategy, a DRAT proof, bounds on its parts, or the count of a crowd."""
        if certificate["claim"] == "possible" and "table" in certificate:
            only(certificate, "game claim table")
            path = file_in(self.folder, certificate["table"])
            document = document_in(path)
            about = subject_in(certificate)
            claim = self.game_strategy(game, about, path, document, partial=False)
            is_same = not document or subject_in(document) == about
            complaint = f"{path.name} is not a whole strategy for this game"
            require(is_same and claim.verdict == "possible", "claim", complaint)
            self.served = (claim.served or 0, claim.situations or 0)
            return
        game = CountedGame(game, self.tick)
        if "drat" in certificate:
            only(certificate, "trick game claim general cnf drat")
            refutes = certificate["claim"] == "impossible" and certificate.get("general") is True
            require(refutes, "claim", "the claim has no evidence")
            self.drat(game_formula(SortedGame(game)), certificate)
        elif certificate.keys() & {"classes", "blocks"}:
            situations = [moves for _, moves in usable_moves(game, game.situations())]
            check_parts(situations, game.guesses, certificate, self.tick)
        else:
            crowd = crowd_in(certificate)
            are_situations = set(crowd) <= set(game.situations())
            require(are_situations, "violator", "it lists something that is no situation")
            check_crowd(crowd, needs_of(game, crowd), game.guesses, certificate["violator"])

    def templates(self, rules: Any) -> "TemplateGame":
        """Ask the rules of a card game about its templates."""
        if self.last_templates is None or self.last_templates.rules is not rules:
            self.last_templates = TemplateGame(rules, self.tick)
        return self.last_templates

    def with_deck(self, rules: Any, deck: int) -> Any:
        """Return a card game at one deck size."""
        at_most(deck, 10**6, "cards in a game that must be listed")
        return NumberedGame(self.templates(rules), deck)

    def general(self, rules: TrickRules, certificate: Json) -> None:
        """Check evidence from the general methods, with the trick as a game like any other."""
        game = TrickGame(rules)
        try:
            self.any_game(game, certificate)
        except InvalidError as fault:
            is_about_another_formula = "cnf" not in certificate or fault.args[0] == "formula"
            if not (game.moves_say_hidden and "drat" in certificate and is_about_another_formula):
                raise
            self.any_game(TrickGame(rules, easier=True), certificate)

    def count_trapped(
        self, rules: TrickRules, runs: list[tuple[int, ...]]
    ) -> tuple[int, dict[Shape, int]]:
        """Count the situations that can leave only the listed shown sets, and those sets by orbit."""
        return count_trapped_by_hand(rules, runs)

    # The types are in quotes, since a checker for only some kinds of proof may lack them.
    def hints(self, formula: "Clauses", proof: bytes) -> "Hints":
        """Return hints that would shorten the check of a DRAT proof. Here there are none."""
        return {}

    def read(self, name: Json) -> bytes:
        """Return the contents of a file that a certificate names."""
        path = file_in(self.folder, name)
        at_most(path.stat().st_size, 2**30, f"bytes in {name}")
        return path.read_bytes()

    def tick(self, doing: str, done: int, total: int) -> None:
        """Pass on how far some long work has come."""
        if self.progress is not None:
            self.progress(doing, done, total)


def why_it_stopped(error: BaseException, request: Request) -> str:
    """Explain an error that leaves a claim neither proved nor refuted."""
    place = place_in_rules(error, request)
    if isinstance(error, NameError) and not place and error.name in LEFT_OUT:
        return (
            f"this checker was written for other evidence, and lacks the section "
            f"{LEFT_OUT[error.name]}. `synth checker -o check.py` writes the whole checker."
        )
    said = f"{place}{type(error).__name__}: {error}"
    module = ""
    if isinstance(error, ImportError):
        module = str(error.name)
    elif isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        module = error.obj.__name__
    if module.partition(".")[0] == "synth":
        return f"{said}. Only synth.Game and synth.CardGame are here: `synth verify` has the rest."
    if isinstance(error, ModuleNotFoundError):
        return f"{said}. Put it beside the game's file or, if it is installed, leave out -I -S."
    return said


def place_in_rules(error: BaseException, request: Request) -> str:
    """Name the last line of a game's own file that ran before an error, if any did."""
    files = [source.rpartition(":")[0] for source in request.games]
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename in files or request.games_folder in Path(frame.filename).parents:
            return f"{frame.filename}, line {frame.lineno}: "
    return ""
