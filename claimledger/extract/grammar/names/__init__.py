"""Proper names by their form alone: where one starts and ends, and what kind it may be."""
