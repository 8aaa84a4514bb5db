"""What is said of each result, written once as blocks for every format."""
