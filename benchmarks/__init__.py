"""Speed and accuracy, measured on whole processes. Run one with `python -m benchmarks.NAME`."""
