"""Reads what `soak` writes."""

import xml.etree.ElementTree as ET
from pathlib import Path

from bad_cards import BRIEF
from prometheus_client.parser import text_string_to_metric_families
from support import report

FILES = "--junit out.xml --prometheus out.prom"


def only_soak(*words, **options):
    (soak,) = report("soak", BRIEF, *words, **options)["soaks"]
    return soak


def metrics(name):
    families = text_string_to_metric_families(Path("out.prom").read_text(encoding="ascii"))
    return [
        each
        for family in families
        for each in family.samples
        if each.name == f"clproof_soak_{name}"
    ]


def values(name):
    return [sample.value for sample in metrics(name)]


def junit_outcomes():
    tests = ET.parse("out.xml").iter("testcase")
    return {(test.get("classname"), test.get("name")): test[0] for test in tests if len(test)}
