"""What differs between agent hosts: their hook payloads, their answers and their transcripts."""
