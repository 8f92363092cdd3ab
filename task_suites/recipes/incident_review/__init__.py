"""The review of a checkout outage, from dashboards and an architecture diagram."""
