"""A claims centre's workforce plan, from two process maps and a year of demand."""
