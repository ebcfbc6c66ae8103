"""The whole jobs behind the commands, and the output folder that they fill."""
