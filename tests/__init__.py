"""A regular package, or child processes would import the `tests` package that textstat installs."""
