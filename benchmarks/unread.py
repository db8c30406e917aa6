"""Whole piles with `LinearText` at 5% and 95%, with 90% confidence: 100 piles of 500 generated
tickets, and the 2,071 messages of NLU++ banking with seeds 0 to 4. One script confirms half of
the ticked guesses unread. Another gives the true labels, on a fifth as many piles.
Readings count every card, the unread ones included. A certificate is wrong if the table is worse
than it says."""

from typing import Any

from benchmarks.corpora import descriptions, pool
from benchmarks.fitted import means
from benchmarks.sizes import repeats, sized
from benchmarks.working import one_pile
from conformal_text import LinearText, generate_documents


def run() -> Any:
    names = dict.fromkeys(sorted(set().union(*generate_documents(500).labels)), "")
    piles = {
        "generated": [
            (generate_documents(sized(500, 120), random_state=k), names) for k in repeats(100)
        ],
        "NLU++ banking": [(pool("NLU++ banking"), descriptions("NLU++ banking"))] * sized(5, 1),
    }
    return [
        means([one_pile(*pile, LinearText(), k, unread=unread) for k, pile in enumerate(some)])
        | {"data": name, "unread": unread, "n": len(some)}
        for name, alike in piles.items()
        for unread, some in ((0, alike[: len(alike) // 5 or 1]), (0.5, alike))
    ]
