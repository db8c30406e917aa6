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
    include-after-body:
      text: |
        <script>
        function showSource() {  // a Source link may lead to a folded cell
          const cell = location.hash.startsWith("#source-") && document.querySelector(location.hash);
          if (!cell) return;
          cell.querySelector("details")?.setAttribute("open", "");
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
      - { text: Guides, href: guides/00_pile.ipynb }
      - { text: Book, href: 01_theory/00_reading.ipynb }
      - { text: Results, href: results/00_documents.ipynb }
      - { text: API, href: reference/01_api.ipynb }
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - { text: Home, href: index.ipynb }
      - section: Three ways in
        contents:
          - guides/00_pile.ipynb
          - guides/02_review.ipynb
          - guides/07_own_model.ipynb
      - section: More guides
        contents:
          - guides/00_review_page.ipynb
          - guides/01_own_file.ipynb
          - guides/00_choosing.ipynb
          - guides/04_calibration_size.ipynb
          - guides/03_many_labels.ipynb
          - guides/06_serving.ipynb
      - section: The book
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
              - 01_theory/05_monitoring.ipynb
      - { section: Results, contents: "results/*.ipynb" }
      - { section: Reference, contents: "reference/*.ipynb" }
      - { section: API, contents: "api/*.ipynb" }
      - section: Appendix
        contents:
          - section: Text
            contents:
              - 02_text/01_documents.ipynb
              - 02_text/09_ngrams.ipynb
              - 02_text/11_copies.ipynb
              - 02_text/11_copies.ipynb
              - 02_text/10_hashed.ipynb
              - 02_text/04_label_cells.ipynb
          - section: Labels
            contents:
              - 02_text/04_label_cells.ipynb
              - 02_text/06_rare_labels.ipynb
              - 02_text/06_rare_labels.ipynb
              - 02_text/07_outputs.ipynb
              - 02_text/08_taxonomy.ipynb
          - section: Models
            contents:
              - 03_models/01_base.ipynb
              - 03_models/03_cnn_speed.ipynb
              - 03_models/03_cnn_speed.ipynb
              - 03_models/06_products.ipynb
              - 03_models/19_shortlist.ipynb
              - 03_models/20_clues.ipynb
              - 03_models/07_linear.ipynb
              - 03_models/08_estimators.ipynb
              - 03_models/04_ecoc.ipynb
              - 03_models/09_adapters.ipynb
              - 03_models/17_ridge.ipynb
              - 03_models/17_ridge.ipynb
              - 03_models/06_products.ipynb
              - 03_models/10_devices.ipynb
              - 03_models/11_conventions.ipynb
              - 03_models/12_encoder.ipynb
              - 03_models/13_vector_store.ipynb
              - 03_models/12_encoder.ipynb
              - 03_models/14_tuning.ipynb
              - 03_models/16_matching.ipynb
              - 03_models/21_meanings.ipynb
              - 03_models/15_transformer.ipynb
              - 03_models/22_ensemble.ipynb
              - 03_models/18_described.ipynb
              - 03_models/23_advised.ipynb
              - 03_models/09_adapters.ipynb
          - section: Measures
            contents:
              - 04_measures/02_learned_measures.ipynb
              - 04_measures/02_learned_measures.ipynb
              - 04_measures/03_scoring.ipynb
          - section: Evaluation
            contents:
              - 08_estimators/02_decisions.ipynb
              - 08_estimators/03_summary.ipynb
              - 08_estimators/04_report.ipynb
              - 08_estimators/04_report.ipynb
              - 08_estimators/05_evaluation.ipynb
              - 08_estimators/11_assessment.ipynb
          - section: The search
            contents:
              - 01_theory/07_queries.ipynb
              - 01_theory/09_sphere.ipynb
              - 01_theory/11_codes.ipynb
          - section: Guarantees
            contents:
              - 05_guarantees/01_rows.ipynb
              - 05_guarantees/02_mondrian.ipynb
              - 05_guarantees/03_sets.ipynb
              - 05_guarantees/03_sets.ipynb
              - 05_guarantees/11_drift.ipynb
              - 05_guarantees/04_risks.ipynb
              - 05_guarantees/05_promises.ipynb
              - 05_guarantees/05_promises.ipynb
              - 05_guarantees/10_registry.ipynb
              - 05_guarantees/13_counts.ipynb
          - { section: The engine, contents: "09_engine/*.ipynb" }
          - { section: Saved models, contents: "10_store/*.ipynb" }
          - { section: The estimators, contents: "11_api/*.ipynb" }
          - { section: Files, contents: "12_files/*.ipynb" }
          - { section: Review sheets, contents: "17_sheets/*.ipynb" }
          - { section: Returned work, contents: "16_review/*.ipynb" }
          - { section: Projects, contents: "18_project/*.ipynb" }
          - { section: The servers, contents: "19_web/*.ipynb" }
          - { section: Commands, contents: "13_app/*.ipynb" }
          - { section: The papers' experiments, contents: "14_papers/*.ipynb" }
          - { section: Foundations, contents: "15_base/*.ipynb" }
