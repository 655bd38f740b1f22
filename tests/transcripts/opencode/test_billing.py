import pytest

from tests.transcripts.samples import OpenCodeFiles, Usage
from tests.transcripts.samples.reading import requests, usage

pytestmark = pytest.mark.libraries


@pytest.mark.parametrize(("model", "output"), [("gpt-5", 50), ("gemini-2.5-pro", 70)])
def test_an_early_version_passes_on_the_providers_count_of_reasoning(model, output, scratch_state):
    chat = OpenCodeFiles(scratch_state, model=model).reply(usage=Usage(800, 50, reasoning=20)).as_of("1.0.120")
    assert requests(chat)[0].output == output


def test_every_step_of_an_early_message_is_a_request(scratch_state):
    chat = OpenCodeFiles(scratch_state).prompt("Go.").call("read", {}, "A").call("read", {}, "B").reply().as_of("0.5.7")
    prompt, *steps = chat.records
    chat.records = [prompt, (*steps[-1][:2], [part for *_, parts in steps for part in parts])]
    assert list(map(usage, requests(chat))) == chat.billed
