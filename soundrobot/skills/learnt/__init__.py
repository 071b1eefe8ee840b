"""The learnt controller that searches and approaches."""
