fault: The table ranks the roofs rightly, but the recommendation takes the third for the second.
fails:
- scheme
