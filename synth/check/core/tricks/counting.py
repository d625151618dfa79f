"""Counting arguments for face-down tricks: one construction, and three refutations.

A hand has n distinct cards, of which one is hidden. The displays in which just j given cards are face
up can name c(j) cards between them. A display serves every hand that holds its face-up cards and the
card that it names, so a strategy for one deck serves every smaller one.

Theorem (Mulcahy). Let s be the sum of floor(c(j)/j) over 0 < j < n. Then the trick is possible with
c(0) + (n - 1)(2s + 1) cards.

Proof. All-down displays name c(0) cards. Split the rest into n - 1 suits, so that two cards of any
other hand share a suit. Face-up cards share out their guesses, so that each has s of its own whatever
the other cards are. These name the s cards after it, round its suit.

For a refutation, keep m = deck - c(0) cards that no all-down display names. Call two of them *joined*
if one, alone face up, names the other. Put g = 2c(1) + 1, and let k(j) count the sets of j cards with
no joined pair. At most c(1)m pairs are joined, so k(2)/k(1) >= (m - g)/2. If m > (n - 1)g, the
inequality of Moon and Moser carries this on: k(j+1)/k(j) >= (m - jg)/(j + 1) for each j < n.

Theorem ("too-few"). A strategy needs k(n) <= the sum of c(j) k(j) C(m-j-1, n-j-1) over 1 < j < n.

Proof. A hand with no joined pair needs a display with j >= 2 cards face up, also not joined, and that
display serves at most C(m-j-1, n-j-1) hands. The ratios above bound each k(j)/k(n) in terms of m.

Theorem ("no-cliques"). If n = 3 and those bounds give equality, a strategy needs g to divide m.

Proof. Each step is then tight. So every card has g - 1 partners, and two cards with a common partner
are joined: the cards form cliques of g.

Theorem ("triangles"). Let n = 3. There is no strategy if some complete multipartite graph on a weight
of m, with equal parts and one smaller, has at most m(m - g)/2 edges and over c(2) triangles for each.

Proof. The pairs that are not joined are a graph with at least that many edges, and at most c(2)
triangles for each. By Razborov (2008), no graph with as many edges as the multipartite one has fewer
triangles. That holds for weighted edges too, and scaling weights down lowers the triangles per edge.
"""

from math import comb, perm

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.subjects import Subject
from synth.check.core.tricks.rules import TrickRules
from synth.reading import Json, number, only, require

MILLION = 10**6


def face_down_rules(subject: Subject) -> TrickRules:
    """Return the rules of a trick, if the theorems on face-down tricks allow for its options."""
    complaint = "an argument for face-down tricks says nothing about this trick"
    require(subject.rules.is_plain_face_down(), "claim", complaint)
    return subject.rules


def check_construction(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check that Mulcahy's construction reaches this deck."""
    rules = face_down_rules(subject)
    own_guesses = sum(rules.capacity(up) // up for up in range(1, rules.hand))
    reach = rules.capacity(0) + (rules.hand - 1) * (2 * own_guesses + 1)
    reaches = certificate["construction"] == "mulcahy" and rules.deck <= reach
    require(reaches, "claim", f"mulcahy reaches {reach} cards")
    return subject.claim("possible")


def check_counting(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check a counting argument for this deck or a smaller one."""
    rules = face_down_rules(subject)
    given = only(certificate["counting"], "deck argument part theorem")
    deck = number(given["deck"])
    argument = given["argument"]
    part = number(given.get("part", 1), 1)
    holds = deck <= rules.deck and counting_refutes(rules, deck, argument, part)
    require(holds, "counting", "the argument fails for that deck")
    cited = citation(given, "Razborov 2008" if argument == "triangles" else None)
    return subject.claim("impossible", remarks=cited)


def citation(given: Json, theorem: str | None) -> list[str]:
    """Require an argument to name just the published theorem that it rests on, and say so."""
    complaint = f"the argument rests on {theorem or 'no theorem'}"
    require(given.get("theorem") == theorem, "claim", complaint)
    if theorem is None:
        return []
    return [f"It rests on a published theorem: {theorem}."]


def counting_refutes(rules: TrickRules, deck: int, argument: str, part: int = 1) -> bool:
    """Say whether the named argument refutes a deck. `part` is only for triangles."""
    n = rules.hand
    c = [rules.capacity(up) for up in range(n)]
    m = deck - c[0]
    g = 2 * c[1] + 1
    if m <= (n - 1) * g:
        return False
    if argument == "too-few":
        return spare_guesses(n, c, m, g) < 0
    if argument == "no-cliques":
        return n == 3 and spare_guesses(n, c, m, g) == 0 and m % g != 0
    if argument == "triangles":
        return n == 3 and has_too_many_triangles(c, m, g, part)
    return False


def spare_guesses(n: int, c: list[int], m: int, g: int) -> int:
    """Return the right side of "too-few" less its left, with each k(j)/k(n) as large as it can be.

    That is when k(j) = m(m - g)...(m - (j-1)g)/j!. Each is multiplied by n!, to stay in integers.
    """
    k = []
    falling_product = 1
    for j in range(n + 1):
        k.append(falling_product * perm(n, n - j))
        falling_product *= m - j * g
    served = sum(c[j] * k[j] * comb(m - j - 1, n - j - 1) for j in range(2, n))
    return served - k[n]


def has_too_many_triangles(c: list[int], m: int, g: int, part: int) -> bool:
    """Test the graph with as many parts of weight `part` as fit, and one for the rest.

    Weights are in millionths of a card, so edges are in millionths squared, and triangles cubed.
    """
    full, rest = divmod(m * MILLION, part)
    edges = comb(full, 2) * part**2 + full * part * rest
    triangles = comb(full, 3) * part**3 + comb(full, 2) * part**2 * rest
    return 2 * edges <= m * (m - g) * MILLION**2 and triangles > c[2] * edges * MILLION
