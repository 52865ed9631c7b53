"""Who speaks when. Pure functions of a run's record, with no model, store or clock."""
