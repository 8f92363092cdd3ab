fault: The reply mentions the right leverage, but adopts the one from the printed accounts.
fails:
- leverage-result
- reply-leverage
- swing
- default
- next-step
