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
      - { text: Guides, href: guides/01_own_file.ipynb }
      - { text: Results, href: results/00_small_data.ipynb }
      - { text: API, href: reference/01_api.ipynb }
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - { text: Home, href: index.ipynb }
      - { section: Guides, contents: "guides/*.ipynb" }
      - { section: Results, contents: "results/*.ipynb" }
      - section: How it works
        contents:
          - { section: Theory, contents: "01_theory/*.ipynb" }
          - { section: The search, contents: "02_search/*.ipynb" }
          - { section: Labels, contents: "03_labels/*.ipynb" }
          - { section: Text, contents: "04_text/*.ipynb" }
          - { section: Models, contents: "05_models/*.ipynb" }
          - { section: Measures, contents: "06_measures/*.ipynb" }
          - { section: Guarantees, contents: "07_guarantees/*.ipynb" }
          - { section: The engine, contents: "08_engine/*.ipynb" }
          - { section: Evaluation, contents: "09_evaluation/*.ipynb" }
      - { section: Reference, contents: "reference/*.ipynb" }
      - section: Appendix
        contents:
          - { section: Saved models, contents: "10_store/*.ipynb" }
          - { section: The estimators, contents: "11_api/*.ipynb" }
          - { section: Files, contents: "12_files/*.ipynb" }
          - { section: Commands, contents: "13_app/*.ipynb" }
          - { section: The papers' experiments, contents: "14_papers/*.ipynb" }
          - { section: Foundations, contents: "15_base/*.ipynb" }
