"""What the benchmarks share: a paced gateway, real servers, a client and the report."""
