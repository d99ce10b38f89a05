"""The values that describe a business: its industry, its goods and products, and its listings."""

from claimledger.extract.grammar.syntax.trade import goods, industries, listings, products, stakes

FINDERS = {
    "epithets": goods.epithets,
    "phrase": goods.phrase,
    "trade": industries.trade,
    "calling": industries.calling,
    "ware": goods.ware,
    "goods": goods.goods,
    "products": products.products,
    "mark": products.mark,
    "spelling": products.spelling,
    "exchange": listings.exchange,
    "symbol": listings.symbol,
    "whole": stakes.whole,
    "rounded": stakes.rounded,
}
