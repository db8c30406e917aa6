"""Every measured figure on the site. Run `python -m benchmarks --help`."""
