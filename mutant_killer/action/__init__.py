"""The GitHub Action: the door through which a workflow reaches the steps."""
