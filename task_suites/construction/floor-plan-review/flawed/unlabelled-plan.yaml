fault: The marks on the plan carry no figures.
fails:
- plan-hall
- plan-corridor
- plan-dead-end
