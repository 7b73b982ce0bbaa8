"""Questions about a study, answered as DataFrames."""
