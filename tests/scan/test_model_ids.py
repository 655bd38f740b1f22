import pytest

from bridge.scan.model_ids import from_constant

pytestmark = pytest.mark.libraries


@pytest.mark.parametrize(
    ("constant", "model"),
    [
        ("ModelClaudeHaiku4_5", "claude-haiku-4-5"),
        ("ModelClaude3_7SonnetLatest", "claude-3-7-sonnet-latest"),
        ("ModelClaude_3_Haiku_20240307", "claude-3-haiku-20240307"),
        ("ModelClaudeSonnet4_20250514", "claude-sonnet-4-20250514"),
        ("Claude35Sonnet20241022", "claude-3-5-sonnet-20241022"),
        ("CLAUDE_OPUS_4_1_20250805", "claude-opus-4-1-20250805"),
        ("ChatModelGPT4o", "gpt-4o"),
        ("ChatModelGPT4oMini2024_07_18", "gpt-4o-mini-2024-07-18"),
        ("ChatModelGPT5_4Mini", "gpt-5.4-mini"),
        ("ChatModelO4Mini", "o4-mini"),
        ("GPT4o20240806", "gpt-4o-2024-08-06"),
        ("GPT3Dot5Turbo", "gpt-3.5-turbo"),
        ("GPT40613", "gpt-4-0613"),
        ("Gpt41Nano", "gpt-4.1-nano"),
        ("GPT_4_O_MINI", "gpt-4o-mini"),
        ("GPT_4O_MINI", "gpt-4o-mini"),
        ("GPT_4_0613", "gpt-4-0613"),
        ("GPT_5_2025_08_07", "gpt-5-2025-08-07"),
        ("GPT_5_1_CODEX", "gpt-5.1-codex"),
        ("GEMINI_2_5_FLASH", "gemini-2.5-flash"),
        ("O3", "o3"),
        ("GPT4_MODEL", None),
        ("CLAUDE_API_KEY", None),
        ("gpt4_client", None),
        ("claude3", None),
        ("DEFAULT", None),
    ],
)
def test_an_sdks_constant_stands_for_its_id(constant, model):
    assert from_constant(constant) == model
