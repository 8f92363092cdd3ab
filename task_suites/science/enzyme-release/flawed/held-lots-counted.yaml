fault: The reply lists the released total, but sets all six lots against the order.
fails:
- reply-margin
