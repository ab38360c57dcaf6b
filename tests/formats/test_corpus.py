"""Other people's files."""

import csv

import pytest

from automata.formats import dumps, loads, read, read_samples, read_trees, write_trees


def test_timbuk_dialects_have_their_recorded_rule_counts(corpus):
    with open(corpus / "answers/dialect-rules.tsv") as file:
        rows = csv.DictReader(file, delimiter="\t")
        recorded = {row["name"]: int(row["distinct_rules"]) for row in rows}
    files = (corpus / "timbuk-dialects").glob("*.tmb")
    assert {path.stem: read(path).rule_count for path in files} == recorded


@pytest.mark.parametrize(("folder", "count"), [("artmc", 93), ("forester", 276)])
def test_automata_keep_their_rules_through_every_format(corpus, folder, count):
    paths = sorted((corpus / folder).glob("*.tmb"))
    assert len(paths) == count
    for path in paths:
        back = original = read(path)
        for format in "timbuk", "vtf", "json":
            back = loads(dumps(back, format))
        assert back == original, path.name


def test_gum_survives_terms(corpus, tmp_path):
    trees = [tree for path in sorted((corpus / "gum").glob("*.ptb")) for tree in read_trees(path)]
    assert len(trees) == 765
    write_trees(trees, tmp_path / "gum.txt")
    assert list(read_trees(tmp_path / "gum.txt")) == trees


def test_listops_has_ten_classes_and_minmax_is_acceptance(corpus):
    assert read_samples(corpus / "listops/terms.tsv").classes == tuple(range(10))
    assert repr(read_samples(corpus / "listops/minmax.tsv").classes) == "(False, True)"
