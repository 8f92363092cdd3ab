fault: Lot L's struck-out dilution is used.
fails:
- order-met
- released-mg
- assay-l
- decision-l
- reply-margin
- reason-l
- chart-values
- chart-decisions
