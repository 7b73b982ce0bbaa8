"""What an enrichment depends on besides the corpus and the scheme. Light to import."""

from dataclasses import dataclass
from pathlib import Path

from tmcore.errors import InputError, check_choice

FORMAL_COVERS = ("maximal", "minimum")
TEXT_KINDS = ("auto", "raw", "tokenised")


@dataclass(frozen=True)
class EnrichmentSettings:
    formal_cover: str = "maximal"
    embedding_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    min_gain: float = 0.25  # calibrated on German Multi30k, as docs/enrichment.md describes
    max_words: int = 512  # in an enriched line, markers included
    text: str = "auto"
    alignments: Path | None = None  # Pharaoh format, a line for each training pair

    def __post_init__(self) -> None:
        check_choice("formal cover", self.formal_cover, FORMAL_COVERS)
        check_choice("kind of text", self.text, TEXT_KINDS)
        if not self.min_gain > 0:
            raise InputError(f"The minimum gain must be above 0, not {self.min_gain}.")
        if self.max_words < 1:
            raise InputError(f"The length cap must be at least 1 word, not {self.max_words}.")
        if not self.embedding_model.strip():
            raise InputError("The embedding model needs a name or a folder.")
