"""`roundtable.ask`: a council from Python."""
