"""Damaged scans whose words are known, and the confidence that is fitted on them."""
