"""Ways to reach a consensus. Each takes `Judgments` and returns an `Estimate`."""
