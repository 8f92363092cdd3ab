"""The price of one request. Tiers depend on a request's size, so totals are never priced."""

from dataclasses import asdict

from pytest_mka.models.spec import ModelSpec
from pytest_mka.records.spend import Tokens


def price(spec: ModelSpec, tokens: Tokens | None, for_an_hour: int | None = None) -> float | None:
    """Dollars, or None if the tokens or the model's prices are unknown. `for_an_hour` is how many
    of the cache's writes last that long, if it was not we who chose."""
    if tokens is None:
        return None
    if spec.prices:
        rates: dict[str, float] = asdict(spec.prices)
        return sum(rates[bucket] * int(number or 0) for bucket, number in tokens) / 1e6
    if spec.provider.price_list is None:
        return None

    from genai_prices import Usage, calc_price

    if for_an_hour is None and spec.cache_ttl == "1h":
        for_an_hour = tokens.cache_write
    usage = Usage(
        input_tokens=tokens.prompt,
        cache_read_tokens=tokens.cache_read or 0,
        cache_write_tokens=tokens.cache_write,
        cache_write_1h_tokens=for_an_hour,
        output_tokens=tokens.output,
    )
    try:
        return float(calc_price(usage, spec.id, provider_id=spec.provider.price_list).total_price)
    except LookupError:
        return None


def has_price(spec: ModelSpec) -> bool:
    return price(spec, Tokens(input=1, output=1)) is not None


def load_price_list(spec: ModelSpec) -> None:
    """It takes long, and a reply that is paid for must not wait for it unsaved."""
    has_price(spec)
