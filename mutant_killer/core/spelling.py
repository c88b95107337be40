"""Suggesting the name that someone meant."""

from collections.abc import Iterable


def did_you_mean(name: str, known: Iterable[str], otherwise: str) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(name, list(known), n=1)
    return f"Did you mean `{nearest[0]}`?" if nearest else otherwise
