"""The one tool-using loop, and the tools that agent and grader share."""
