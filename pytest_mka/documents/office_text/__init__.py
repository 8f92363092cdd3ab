"""Describe Word documents, PowerPoint decks and Office charts from their XML alone."""
