"""From speech to a sentence of the vocabulary."""
