import json
import time

from tests.limits.samples import claude_reports, codex_reports
from tests.transcripts.samples import Codex


def test_claude_code_gives_its_limits_to_the_plugin_and_the_user_is_warned_once(home):
    home.install_plugin()
    home.subscribe()
    home.anthropic.report_limits(93, 41, int(time.time()) + 7200)
    session = home.claude("Hello.").session_id
    first, second = (home.claude("Go on.", resume=session).stdout for _ in range(2))
    assert ("93% of its 5-hour limit" in first, "93%" in second) == (True, False)
    assert "93%" not in json.dumps(home.anthropic.requests)
    assert [window["used_percent"] for window in home.leadline("limits", "--json").json()["windows"]] == [93, 41]


def test_a_subagents_prompt_does_not_use_up_the_warning(home):
    now = int(time.time())
    rollout = codex_reports(Codex(home.path, start=now - 60).prompt("Go.").reply(), (300, 95, now + 3600)).save()
    assert home.codex_hook("UserPromptSubmit", prompt="Look.", transcript_path=rollout, agent_id="a").stdout == ""
    assert "Codex has used 95%" in home.codex_hook("UserPromptSubmit", prompt="Go.", transcript_path=rollout).stdout


def refusal(home, text, **fields):
    transcript = home.root / "session.jsonl"
    with transcript.open("a") as file:
        message = {"content": [{"type": "text", "text": text}]}
        print(json.dumps({"message": message, "error": "rate_limit", "isApiErrorMessage": True, **fields}), file=file)
    reply = home.hook("StopFailure", error="rate_limit", last_assistant_message=text, transcript_path=transcript)
    return reply["terminalSequence"]


def test_only_a_usage_limit_is_called_one(home):
    assert "stopped at a usage limit" in refusal(home, "You've hit your 5-hour limit", apiError="usage_limit_reached")
    advice = refusal(home, "API Error: Server is temporarily limiting requests")
    assert ("usage limit" in advice, "/to-codex" in advice) == (False, True)
    assert "was rate-limited" in home.hook("UserPromptSubmit", prompt="Again")["systemMessage"]


def after_request(home, **fields):
    return home.codex_hook("PostModelRequest", **fields).stderr


def test_codexs_limit_brings_claude_codes_room_and_the_command(home):
    claude_reports(home.path, time.time(), five_hour=(12, time.time() + 7200))
    advice = after_request(home, status="failed", error="You’ve hit your usage limit. Try again at 5:46 PM.")
    assert "Claude Code has used 12% of its 5-hour limit. $leadline:to-claude hands" in advice
    assert after_request(home, status="failed", error="exceeded retry limit, last status: 429 Too Many Requests") == ""
    assert after_request(home, status="completed", error=None) == ""
