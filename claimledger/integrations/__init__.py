"""claimledger inside other frameworks. Each needs its extra, and uses the public API only."""
