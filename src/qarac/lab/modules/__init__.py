"""The models in torch, for training. This needs the extra `train`."""
