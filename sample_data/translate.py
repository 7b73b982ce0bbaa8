"""Translate the sample test set with three T5 models and write the system outputs.

Needs torch and transformers. Run: python sample_data/translate.py
"""

from pathlib import Path

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

ROOT = Path(__file__).resolve().parent
STUDIES = ("matched", "mismatched")  # They share one test set, so also their outputs.
MODELS = ("google-t5/t5-small", "google/flan-t5-small", "google/flan-t5-base")
PROMPT = "translate English to German: "
BATCH_SIZE = 16


def translate(model_id: str, sources: list[str]) -> list[str]:
    """Return the greedy translation of each source, in order."""
    tokenizer = AutoTokenizer.from_pretrained(model_id)
    model = AutoModelForSeq2SeqLM.from_pretrained(model_id).eval()
    outputs: list[str] = []
    for start in range(0, len(sources), BATCH_SIZE):
        prompts = [PROMPT + source for source in sources[start : start + BATCH_SIZE]]
        batch = tokenizer(prompts, return_tensors="pt", padding=True)
        tokens = model.generate(**batch, do_sample=False, num_beams=1, max_new_tokens=96)
        outputs += tokenizer.batch_decode(tokens, skip_special_tokens=True)
    return outputs


def main() -> None:
    sources = (ROOT / STUDIES[0] / "test.en").read_text(encoding="utf-8").splitlines()
    for model_id in MODELS:
        text = "".join(f"{line}\n" for line in translate(model_id, sources))
        for study in STUDIES:
            path = ROOT / study / "systems" / f"{model_id.split('/')[1]}.de"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            print(f"wrote {path.relative_to(ROOT)}", flush=True)


if __name__ == "__main__":
    main()
