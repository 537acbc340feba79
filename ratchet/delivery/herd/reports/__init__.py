"""What the herd tells people: its running output, escalations, status and summary."""
