"""The optimizer, and the steps between a trained model and a shipped one."""
