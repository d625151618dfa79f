"""A claim as a sentence."""

from synth.check.core.claims import Claim, most_served


def sentences_for(claim: Claim) -> list[str]:
    """Say a claim in a sentence, or a list of cases in one for each."""
    if claim.verdict == "cases":
        return [sentence for case in claim.parts for sentence in sentences_for(case)]
    words = largest_deck_in_words(claim) if claim.verdict == "limit" else verdict_in_words(claim)
    how = f"; {claim.how}" if claim.how else ""
    return [f"{words[0].upper()}{words[1:]}{how}."]


def verdict_in_words(claim: Claim) -> str:
    """Say whether a game is possible, and how many of its situations can be served."""
    if claim.verdict == "partial":
        return f"this table serves {share_in_words(claim)} of {claim.title}"
    if claim.verdict == "possible":
        served = f"all {claim.hands:,} situations" if claim.hands else "every situation"
        return f"{claim.title} is possible: a strategy serves {served}"
    if most_served(claim) is None:
        return f"{claim.title} is impossible: no strategy serves every situation"
    return f"{claim.title} is impossible: the best strategy serves {share_in_words(claim)}"


def share_in_words(claim: Claim) -> str:
    """Give a share, as in "72 of the 84 situations (85.71%)". The percentage is rounded down."""
    served, hands = claim.served or 0, claim.hands or 1
    whole, hundredths = divmod(10_000 * served // hands, 100)
    return f"{served:,} of the {hands:,} situations ({whole}.{hundredths:02}%)"


def largest_deck_in_words(claim: Claim) -> str:
    """Say which decks work."""
    if claim.unbounded:
        return f"{claim.title} is possible with every deck"
    if claim.upper == 0:
        return f"{claim.title} is possible with no deck"
    return f"the largest deck for {claim.title} is {bounds_in_words(claim)}"


def bounds_in_words(claim: Claim) -> str:
    """Give the bounds on the largest deck."""
    if claim.unbounded:
        return "unbounded"
    if claim.upper is None:
        return f"at least {claim.lower:,}"
    if claim.upper == 0:
        return "none"
    if claim.lower == claim.upper:
        return f"{claim.lower:,}"
    if claim.lower == 0:
        return f"at most {claim.upper:,}"
    return f"from {claim.lower:,} to {claim.upper:,}"
