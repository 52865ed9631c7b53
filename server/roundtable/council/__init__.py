"""Rounds, prompts, labels and the transcript. No HTTP and no SQL."""
