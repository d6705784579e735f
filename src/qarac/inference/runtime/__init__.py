"""Transformers without torch: safetensors become ONNX Runtime graphs, built once and cached."""
