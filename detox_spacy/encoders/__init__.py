"""Wordpiece windows, and the PyTorch and ONNX Runtime encoders that read them."""
