"""What `tactful bench` measures, a module or package for each command."""
