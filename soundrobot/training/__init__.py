"""Networks in torch, their trainers and their export to ONNX."""
