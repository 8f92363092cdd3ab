"""Read, recalculate, describe and draw workbooks."""
