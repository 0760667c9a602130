"""The API reference is made from the docstrings, so they must be whole and true."""

import inspect

import pytest

import mkdocs_attention
from mkdocs_attention import explain, figure
from tools.api_reference import NAMES, entries, find, sections


def test_every_public_name_is_there():
    assert {name for name in NAMES if "." not in name} == set(mkdocs_attention.__all__)


@pytest.mark.parametrize("name", [name for name in NAMES if inspect.isfunction(find(name))])
def test_a_function_lists_its_parameters_and_what_it_returns(name):
    signature, written = inspect.signature(find(name)), sections(name)
    listed = [own.lstrip("*") for own in entries(written.get("Args", ""))]
    assert listed == [own for own in signature.parameters if own != "self"]
    assert ("Returns" in written) == (signature.return_annotation is not None)


def test_the_attributes_listed_exist():
    found = explain("demo", "Rats were given aspirin.")
    for name, made in (("Explanation", found), ("Figure", figure(found))):
        listed = entries(sections(name)["Attributes"])
        assert listed and [own for own in listed if not hasattr(made, own)] == []


@pytest.mark.parametrize("name", mkdocs_attention.__all__)
def test_an_example_runs(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    made = {"__name__": "__main__"}
    exec(sections(name)["Example"], made)
    if name.startswith("from_"):
        assert (made["found"].target, made["found"].top(1)) == ("good", ["fine"])
    else:
        assert capsys.readouterr().out or any(tmp_path.iterdir())
