fault: The reply lists the right recruits and cost, but adopts those of the printed step time.
fails:
- reply-recruits
- reply-budget
- reply-next-step
