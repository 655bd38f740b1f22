"""What a setting's name says about its value."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

# Every secret's name holds one of these. The short ones count only at the end of a word.
HINTS = ("pass", "pw", "psw", "secret", "token", "key", "auth", "cred", "salt", "pepper", "mnemonic", "seed", "sess")
SHORT_HINTS = ("bearer", "pat", "pin", "psk", "jwt", "otp", "cookie", "signature", "community")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PASSWORD = r"\w*(?:pass(?:word|wd|phrase|code)?|pwd|ps?wd?)s?|mnemonic|pin|psk"
_SECRET = r"\w*(?:secret|token|(?:api|access|secret|private|master|auth|app|license|signing|encryption)key)s?"
_OTHER_SECRETS = word_set(
    "credential credentials creds auth authorization salt pepper rocommunity rwcommunity masterauth"
)
_DOUBTFUL = word_set(
    "pat seed jwt otp totp bearer cookie signature community sessionid sess phpsessid jsessionid oauth"
)
_LOOKALIKES = word_set("bypass compass surpass overpass multipass renderpass lowpass highpass askpass oldpwd tiktoken")

# Before "key", these make it a secret, and those make it none.
_SECRET_KEYS = word_set(
    """api access secret private priv account app application auth client encryption encrypt enc crypt crypto cipher aes
    license licence master service signing sign ssh tls ssl jwt shared preshared hmac session deploy admin webhook
    subscription consumer fernet unseal recovery storage server write ingest security cookie csrf token"""
)
_OTHER_KEYS = word_set(
    """primary foreign sort partition cache public pub publishable idempotency object topology row hot short
    restore unique map lookup dedup group index hash range gpg host site translation project s kms recv"""
)
# Before a secret's word, these make the name a switch, a count, a label or a language model's token.
_NOT_BEFORE = word_set(
    """max min num n total use has is enable disable allow skip forgot show hide reset change existing eos bos pad unk
    sep cls mask start end stop next prev page continuation input output prompt completion cached pull fastcgi
    uwsgi grpc no unexpected invalid missing design starting pagination request"""
)
# After a secret's word, or alone among secrets, these name something about the secret.
DESCRIPTIONS = word_set(
    """name names file files filename path dir directory folder location url uri endpoint host hostname port domain
    server address id ids arn ref reference type types kind mode method methods scheme strategy provider backend
    engine driver store source class format encoding encoder algorithm alg version length len size min max count
    limit limits budget usage ttl timeout expiry expires expiration lifetime age interval duration days seconds
    minutes hours at time policy policies rules regex pattern header headers prefix suffix field fields param
    parameter attribute claim env var variable command cmd helper script hint label labels title description
    message text placeholder prompt error enabled disabled required optional reset rotation rounds user username
    login email account issuer audience scope scopes realm region namespace template authentication validators
    validator hashers manager alias project database db external create annotations items sensitive example
    through sha commit digest checksum revision stdin changed strength complexity history role bucket yml yaml
    json toml txt md py js ts go rs rb java php sh ini conf xml properties tf html pem"""
)


class Name(NamedTuple):
    sure: bool  # in configuration the name is enough; otherwise the value must also look random
    password: bool  # people choose such values, so a short one or a plain word may be the secret
    variable: bool  # written like an environment variable
    word: str  # the one that makes it a secret's


def words(name: str) -> list[str]:
    return [word.lower() for word in re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def is_secret_word(word: str) -> bool:
    return bool(re.fullmatch("(?:pass(?:word|wd|phrase)?|pwd?|secret|token|(?:api)?key|cred(?:ential)?|auth)s?", word))


@lru_cache(maxsize=4096)
def read(name: str) -> Name | None:
    """None if the name is no secret's."""
    parts, variable = words(name), name.isupper()
    if name.startswith(("test_", "Test")) or name == "proxy_pass":
        return None
    for at in reversed(range(len(parts))):
        word, before, after = parts[at], parts[at - 1] if at else "", parts[at + 1 :]
        if (sure := _is_sure(word, before, variable=variable)) is None:
            continue
        if before in _NOT_BEFORE or "next" in parts or not DESCRIPTIONS.isdisjoint(after):
            return None
        password = bool(re.fullmatch(_PASSWORD, word)) or (before, word) == ("seed", "phrase")
        # A word that follows may say whose secret it is (DB_PASSWORD_ADMIN), or something that is not known here.
        plain_end = not after or after[-1] in (
            "data",
            "base",
            "value",
            "string",
            "hash",
            "ident",
            "b",
            "phrase",
            "words",
        )
        if (
            not plain_end
            and word in ("auth", "authorization", "pass", *_DOUBTFUL)
            and not (variable and word[0] == "p")
        ):
            continue
        whose = (variable or password) and len(after) == 1
        return Name((sure or after == ["phrase"]) and (plain_end or whose), password, variable, word)
    return None


def _is_sure(word: str, before: str, *, variable: bool) -> bool | None:
    if word in ("key", "keys"):
        return None if before in _OTHER_KEYS else before in _SECRET_KEYS or (variable and bool(before))
    if word in _LOOKALIKES:
        return None
    if word in _OTHER_SECRETS or re.fullmatch(f"{_PASSWORD}|{_SECRET}", word):
        return True
    if (word == "pat" and variable) or (before, word) in (("totp", "seed"), ("wallet", "seed"), ("oauth", "bearer")):
        return True
    return False if word in _DOUBTFUL else None
