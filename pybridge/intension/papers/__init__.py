"""Rerunning the results of the two papers that Intension builds on."""
