"""The QARAC model at inference time: texts to vectors and back, without torch."""
