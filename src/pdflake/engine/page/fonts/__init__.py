"""Finding fonts whose text does not decode, and repairing them."""
