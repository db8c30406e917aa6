"""Which members of the public classes are public themselves."""

# The package's own layers call these on models, measures, layouts and projects. They may change.
HOOKS = {
    *("learn", "outputs", "learn_bits", "bit_margins", "label_margins"),
    *("searcher", "check_feasible", "n_columns", "marginals"),
    *("columns_in_words", "rows_in_words"),
    *("protect", "work_ahead", "preview", "words_behind", "suspected_slips", "audit_chart"),
    *("leave_training_to_others", "shares_and_tests", "group_names"),
}

FROM_SCIKIT_LEARN = {"get_params", "set_params"}  # whose own pages describe them


def is_public(attribute: str) -> bool:
    return not attribute.startswith("_") and attribute not in HOOKS | FROM_SCIKIT_LEARN
