"""The engine, and what its steps need: prompts, masking and the budget. No HTTP and no SQL."""
