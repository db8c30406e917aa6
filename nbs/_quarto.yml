metadata-files: [../_quarto.yml]
