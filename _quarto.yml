project:
  type: website
  output-dir: _docs

format:
  html:
    theme: default # uses the reader's own fonts, so the site needs no network
    css: styles.css
    html-math-method: mathml
    toc: true
    code-overflow: scroll
    grid:
      sidebar-width: 240px
      body-width: 880px
      margin-width: 170px
      gutter-width: 1.2rem

website:
  title: conformal_text
  page-navigation: true
  search: true
  navbar:
    left:
      - { text: Guides, href: 08_guides/01_own_file.ipynb }
      - { text: Results, href: 07_experiments/03_sets.ipynb }
      - { text: API, href: 09_reference/01_api.ipynb }
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - { text: Home, href: index.ipynb }
      - { section: Theory, contents: "01_theory/*.ipynb" }
      - section: Building the pipeline
        contents:
          - { section: Text, contents: "02_text/*.ipynb" }
          - { section: Models, contents: "03_models/*.ipynb" }
          - { section: Guarantees, contents: "04_conformal/*.ipynb" }
          - { section: Evaluation, contents: "05_evaluation/*.ipynb" }
          - { section: The application, contents: "06_application/*.ipynb" }
      - { section: Experiments, contents: "07_experiments/*.ipynb" }
      - { section: Guides, contents: "08_guides/*.ipynb" }
      - { section: Reference, contents: "09_reference/*.ipynb" }
      - { section: Foundations, contents: "10_foundations/*.ipynb" }
