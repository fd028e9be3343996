"""Killable processes, in which all PDF code runs."""
