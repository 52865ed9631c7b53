"""A council as a model, behind OpenAI's routes."""
