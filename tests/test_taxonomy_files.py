"""Taxonomies in the forms in which they are published."""

import pytest

from conformal_text._tables.taxonomies import read_taxonomy

BY_NAME = {"Late": "Buses", "Early": "Buses", "Fares": "Money"}
BY_ID = {"11": "1", "12": "1", "21": "2"}
IDS = "1\t\tBuses\n11\t1\tLate\n12\t1\tEarly\n2\t\tMoney\n21\t2\tFares\n"
FORMS = {
    "ids.tsv": "Unique ID\tParent\tName\n" + IDS,
    "title.tsv": "Transport topics, second edition\t\t\nUnique ID\tParent\tName\n" + IDS,
    "stairs.csv": "Level 1,Level 2\nBuses,\n,Late\n,Early\nMoney,\n,Fares\n",
    "tiers.csv": "Tier 1,Tier 2\nBuses,Late\nBuses,Early\nMoney,Fares\n",
    "paths.csv": "category\nBuses > Late\nBuses > Early\nMoney > Fares\n",
    "paths.txt": "Buses\nBuses > Late\nBuses > Early\nMoney > Fares\n",
    "two kinds.csv": "Category,Subcategory\nBuses,Late\nBuses,Early\nMoney,Fares\n",
    "levels above.csv": "label,level 1\nLate,Buses\nEarly,Buses\nFares,Money\n",
    "numbered.txt": "1 - Buses\n7 - Buses > Late\n8 - Buses > Early\n9 - Money > Fares\n",
    "codes and levels.csv": (
        "Code,Level1/Name,Level2/Name\n1,Buses,\n11,,Late\n12,,Early\n2,Money,\n21,,Fares\n"
    ),
}


def read(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    return read_taxonomy(tmp_path / name)


@pytest.mark.parametrize("name", FORMS)
def test_labels_given_by_name_or_by_id_get_their_parents(tmp_path, name):
    found = read(tmp_path, name, FORMS[name])
    assert found.spelt_as(BY_NAME).parent_of == BY_NAME
    if "11" in FORMS[name]:
        assert found.spelt_as(BY_ID).parent_of == BY_ID


def test_a_vocabulary_of_addresses_and_names(tmp_path):
    found = read(tmp_path, "subjects.tsv", "<urn:s:1>\tbuses\n<urn:s:2>\tfares\n")
    for names in (["<urn:s:1>", "<urn:s:2>"], ["urn:s:1", "urn:s:2"]):
        assert found.spelt_as(names).descriptions == dict(
            zip(names, ["buses", "fares"], strict=True)
        )


def test_one_name_under_two_parents_stays_two_labels(tmp_path):
    found = read(tmp_path, "in.csv", "Level 1,Level 2\nBuses,Other\nMoney,Other\n")
    assert found.parent_of == {"Buses > Other": "Buses", "Money > Other": "Money"}


def test_a_very_deep_chain_is_refused(tmp_path):
    chain = "label,parent\n0,\n" + "".join(f"{i + 1},{i}\n" for i in range(20_000))
    with pytest.raises(ValueError, match="over 100 levels"):
        read(tmp_path, "in.csv", chain)
