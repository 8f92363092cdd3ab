fault: Q3 profit is taken as printed, without the Finance Director's handwritten amendment.
fails:
- operating-profit
- ebitda
- leverage-q3
- ebitda-headroom
- interest-cover
- debt-headroom
- margin
- sensitivity-results
- leverage-result
- reply-leverage
- swing
- default
- next-step
- note-stock
- sensitivity-values
