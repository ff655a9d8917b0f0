"""From a PyTorch pipeline to one that ONNX Runtime runs in int8."""
