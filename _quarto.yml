project:
  type: website
  output-dir: _docs

filters: [fold.lua]

format:
  html:
    theme: default # uses the reader's own fonts, so the site needs no network
    css: styles.css
    html-math-method: mathml
    toc: true
    code-overflow: scroll
    include-after-body:
      text: |
        <script>
        function showSource() {  // a Source link may lead to a folded cell
          const cell = location.hash.startsWith("#source-") && document.querySelector(location.hash);
          if (!cell) return;
          (cell.querySelector("details") ?? cell.closest("details"))?.setAttribute("open", "");
          cell.scrollIntoView();
        }
        addEventListener("load", showSource);
        addEventListener("hashchange", showSource);
        </script>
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
      - { text: The papers, href: 01_theory/00_reading.ipynb }
      - { text: Coding with guarantees, href: guides/00_survey.ipynb }
      - { text: API, href: reference/01_api.ipynb }
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - { text: Home, href: index.ipynb }
      - section: 1. The papers
        contents:
          - 01_theory/00_reading.ipynb
          - section: Theory
            contents:
              - 01_theory/01_p_values.ipynb
              - 01_theory/02_validity.ipynb
              - 01_theory/03_channel.ipynb
          - section: The paper's pipeline
            contents:
              - 02_text/02_reuters.ipynb
              - 02_text/03_vocabulary.ipynb
              - 02_text/05_label_sets.ipynb
              - 03_models/02_cnn.ipynb
              - 04_measures/01_measures.ipynb
              - 08_estimators/01_criteria.ipynb
          - section: The tables, reproduced
            contents:
              - results/01_conformal.ipynb
              - results/02_ecoc.ipynb
              - reference/06_papers.ipynb
      - section: 2. Coding with guarantees
        contents:
          - { section: Guides, contents: "guides/*.ipynb" }
          - section: Past twenty labels
            contents:
              - 01_theory/06_costs.ipynb
              - 01_theory/08_search.ipynb
              - 03_models/05_svm.ipynb
              - 01_theory/10_likelihood.ipynb
          - section: From sets to decisions
            contents:
              - 01_theory/04_betting.ipynb
              - 05_guarantees/06_routing.ipynb
              - 05_guarantees/07_label_routing.ipynb
              - 05_guarantees/08_recall.ipynb
              - 05_guarantees/09_triage.ipynb
              - 05_guarantees/12_piles.ipynb
              - 05_guarantees/14_counts.ipynb
              - 01_theory/05_monitoring.ipynb
          - section: Results
            contents:
              - results/10_shares.ipynb
              - results/09_piles.ipynb
              - results/11_coding.ipynb
              - results/00_documents.ipynb
              - results/00_small_data.ipynb
              - results/03_sets.ipynb
              - results/04_models.ipynb
              - results/05_decisions.ipynb
              - results/06_speed.ipynb
              - results/07_catalogue.ipynb
              - results/08_loop.ipynb
          - section: Reference
            contents:
              - reference/00_glossary.ipynb
              - reference/01_api.ipynb
              - reference/02_command_line.ipynb
              - reference/03_files.ipynb
              - reference/04_model_format.ipynb
              - reference/05_limits.ipynb
              - reference/07_contributing.ipynb
          - { section: API, contents: "api/*.ipynb" }
      - section: The source
        contents:
          - { section: Foundations, contents: "base/*.ipynb" }
          - { section: Theory, contents: "01_theory/*.ipynb" }
          - { section: Text and labels, contents: "02_text/*.ipynb" }
          - { section: Models, contents: "03_models/*.ipynb" }
          - { section: Measures, contents: "04_measures/*.ipynb" }
          - { section: Guarantees, contents: "05_guarantees/*.ipynb" }
          - { section: The engine, contents: "06_engine/*.ipynb" }
          - { section: Files, contents: "07_tables/*.ipynb" }
          - { section: The estimators, contents: "08_estimators/*.ipynb" }
          - { section: Review sheets, contents: "09_sheets/*.ipynb" }
          - { section: "Projects: the store", contents: "10_store/*.ipynb" }
          - { section: "Projects: coding", contents: "11_coding/*.ipynb" }
          - { section: "Projects: a pile", contents: "12_pile/*.ipynb" }
          - { section: "Projects: a stream", contents: "13_stream/*.ipynb" }
          - { section: "Projects: results", contents: "14_results/*.ipynb" }
          - { section: "Projects: the one door", contents: "15_project/*.ipynb" }
          - { section: The servers, contents: "16_web/*.ipynb" }
          - { section: Commands, contents: "17_cli/*.ipynb" }
