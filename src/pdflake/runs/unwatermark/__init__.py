"""The unwatermark pipeline."""
