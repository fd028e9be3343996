"""The engines that read the picture of one line."""
