fault: The last column of the loop table runs off the page.
fails:
- table-fits
