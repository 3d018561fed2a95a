"""What a call costs. Prices come from models.yaml, or from the data that genai-prices ships."""

import re

from app.providers.clouds import bedrock_id
from app.providers.table import api_of
from app.store.models import Model
from sandbox.evidence import Usage

_MILLION = 1_000_000


def cost(model: Model, address: str, usage: Usage) -> float | None:
    """In US dollars; None where no price is known."""
    if price := model.price:
        rates = {kind: price.input if rate is None else rate for kind, rate in price}
        return float(sum(rates[kind] * tokens for kind, tokens in usage)) / _MILLION
    return _listed(model, address, usage) if is_priced(model, address) else None


def is_priced(model: Model, address: str) -> bool:
    """The data gives zero for a model that it lists without a price."""
    return bool(model.price or _listed(model, address, Usage(input=1000, output=1000)))


def _listed(model: Model, address: str, usage: Usage) -> float | None:
    """At an address that the data does not know, such as a proxy's, the maker's price stands."""
    # It takes tenths of a second to load, which a command that calls no model is spared.
    import genai_prices

    try:
        seller = genai_prices.data_snapshot.get_snapshot().find_provider(None, None, address).id
    except LookupError:
        seller = api_of(model).maker
    id = model.api_id
    if model.provider == "messages" and (seller == "aws" or re.search(r"\banthropic\.claude", id)):
        region = re.search(r"bedrock-runtime\.([\w-]+)", address)
        seller, id = "aws", bedrock_id(id, region[1] if region else "")
    tokens = genai_prices.Usage(
        input_tokens=usage.total - usage.output,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
    )
    try:
        return float(genai_prices.calc_price(tokens, id, provider_id=seller).total_price)
    except (LookupError, ValueError):
        return None
