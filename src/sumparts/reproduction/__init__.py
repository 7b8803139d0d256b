"""The experiments of both papers, rerun, with our figure beside theirs."""
