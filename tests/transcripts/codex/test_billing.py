import pytest

from tests.transcripts.samples import Codex
from tests.transcripts.samples.reading import requests

pytestmark = pytest.mark.libraries


def test_usage_from_before_any_model_is_named_is_the_first_named_models(scratch_state):
    chat = Codex(scratch_state, model="gpt-5.5").reply().reply().prompt("Go.").reply()
    chat.model = "gpt-5.4"
    assert [request.model for request in requests(chat.prompt("More.").reply())] == ["gpt-5.5"] * 3 + ["gpt-5.4"]


def test_a_fork_is_on_its_own_branch_and_not_on_the_one_that_it_replays(scratch_state):
    chat = Codex(scratch_state).on_branch("main").prompt("Go.").reply()
    assert requests(chat.fork().on_branch("fix").prompt("More.").reply())[-1].branch == "fix"
