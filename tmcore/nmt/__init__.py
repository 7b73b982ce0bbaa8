"""An attentional LSTM translation model, and the sweep that trains one per enrichment scheme."""
