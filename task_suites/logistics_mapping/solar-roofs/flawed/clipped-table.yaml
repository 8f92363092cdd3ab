fault: The last column of the asset table runs off the page.
fails:
- tables-fit
