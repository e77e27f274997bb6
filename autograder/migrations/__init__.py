"""Upgrades of what earlier releases stored. They work on plain data, so that no later rename can change them."""
