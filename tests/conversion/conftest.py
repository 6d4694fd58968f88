import json

import pytest


@pytest.fixture
def convert(box, cli):
    """Converts for a host, and returns each result by its source, with the text that it wrote."""

    def run(host, *flags, status=0):
        ran = cli("convert", "--to", host, "--json", *flags)
        assert ran.status == status, ran
        results = {box.short(each["source"]): each for each in json.loads(ran.out)["results"]}
        for each in results.values():
            each["said"] = " ".join(loss["message"] for loss in each["losses"])
            if each["target"]:
                each["target"] = box.short(each["target"])
                path = box.path(each["target"])
                each["text"] = path.read_bytes().decode() if path.exists() else None
        return results

    box.write({".git/HEAD": "ref: refs/heads/main\n"})
    return run


@pytest.fixture
def expand(cli):
    return lambda host, text: json.loads(cli("expand", "--host", host, "--json", text).out)["text"]
