"""Drawing and writing helpers shared by the programs that build the tasks."""
