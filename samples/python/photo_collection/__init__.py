"""The parts of extract_collection.py. Workers run extraction and matching; pipeline drives them."""
