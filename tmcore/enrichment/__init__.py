"""Model input enriched with translation-memory matches, after Wang and Lepage (2022)."""
