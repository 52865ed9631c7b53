"""AI RoundTable: put one question to a council of models."""
