"""What a value's own text says: that it stands in for a secret, that it is code, or that it was drawn at random."""

from __future__ import annotations

import re

from . import names

# A generated password may begin with any sign, so each of these has to match more than its first characters.
_SLOT = (
    r"[$#@]\{[A-Za-z_][\w.-]+(?:[}\[( ]|:[-=?\w}/])|\{[{%]-?(?: |[A-Za-z_.][\w.]+[ }|(:])"
    r"|\$\((?:<|[a-zA-Z_][\w./-]+ |[\w.-]+\))"
)
_STAND_IN = r"""(?x)
    # a variable, or a slot of a template
    \[masked | \$\{\{ | \$\{?\d\}?$ | \$(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*)(?:$|\ |\[['"]|[-/:.>$][\w./$>-]*$)
  | %[\w.]+%$ | %(?:env)?\([\w:]+\) | %[sdv]$ | \$?\{[\w.\[\]'"()]*\}$ | <(?:%=?\ |\?php|\?=\ )
  | <[\w\ ./'@|:-]+>(?:$|\ ) | <[a-z_-]+$ | \(\([\w./-]+\)\)$ | @[\w.]+@$ | __\w+__$
    # a reference to a store of secrets
  | !(?:[A-Z][A-Za-z]+|secret|vault|env\w*|include)(?:\ |$) | ENC[(\[] | (?:env|file|vault|arn|ref\+\w+|secretref):
  | env\( | @Microsoft\. | \[parameters\( | os\.environ/ | projects/[\w-]+/secrets/
    # a blank
  | [\w-]{0,12}(?:[*x.]{3,}|X{3,}|\?{3,})$ | (?i:your|insert|replace|enter)[-_ ] | [^A-Za-z\d]*$
  | [(\[]?(?i:sensitive|redacted|hidden|filtered|known\ after)\b | DATA\+OMITTED
    # an address or a file
  | (?!base64)[a-z][a-z\d+]*:// | (?:~|\.\.?|[A-Z]:)[/\\][\w\ ./\\-]*$
  | /(?:[A-Z.]?[a-z][a-z\d._-]+|[a-z])(?:/[^+=]*)?$
  | [\w./:-]+\.(?:pem|key|crt|pub|json|txt|p12|pfx|jks|ya?ml|env|gpg|conf|js|ts|py|sh)$
    # a version or an amount
  | [\^~<>=]+\ ?\d[\d.x*]*(?:$|\ |,\ ?[<>!]|-[a-z][\w.]*$)
  | v?\d+\.\d+(?:\.[\dx]+)?(?:-[a-z][\w.]*)?$ | (?:workspace|npm): | [a-z_]+(?:\.[a-z_]+)+:[a-z_]+$
  | (?:files|compat)\ \w+ | [\d.,]+\ ?(?:[smhdkKM]|ms|bytes|days?|hours?|minutes?)$
"""
_NO_VALUE = names.word_set(
    """true false null none nil yes no on off undefined required optional include omit same-origin inherit read write
    enabled disabled always never auto default basic bearer digest oauth oauth2 jwt oidc saml ldap md5
    scram-sha-256 string str text int integer number bool boolean bytes any unknown object empty unset set
    missing invalid expired ok passed failed error todo tbd n/a"""
)
# So many projects use these as a throwaway password that masking them elsewhere would only damage the text.
_EVERYDAY = names.word_set(
    """password passwd secret postgres postgresql mariadb mongodb rabbitmq elastic grafana keycloak docker vagrant
    ubuntu airflow django laravel wordpress android example sample testing development production staging
    localhost changeme changeit administrator database master server client public private system 123456
    12345678"""
)
_PROSE = names.word_set(
    """a an the is are was be not no too to of for in on at by with from and or if must should can cannot this that it
    self required missing invalid expired failed found denied error empty set value field"""
)
_MOST_IN_WORDS, _CHARACTERS_PER_CHANGE = 0.7, 5  # a change is from a small letter to a capital, or at a digit
_SHORTEST_RANDOM, _SHORTEST_TRACED = 12, 6


def is_stand_in(value: str) -> bool:
    """A placeholder, a reference to where the secret is, or a value of a kind that no secret has."""
    return value.lower() in _NO_VALUE or bool(re.match(_STAND_IN, value) or re.search(_SLOT, value))


def is_expression(value: str) -> bool:
    """A call, a subscript or an attribute. In `Tr0ub(4)!dor` the brackets are only characters."""
    if re.match(r"[\w.$:>&*!?-]*[(\[<]", value):
        return not re.search(r"[)\]][^\s.,;:?)\]\[(>}]|\)!\w", value)
    return bool(re.fullmatch(r"[&*]?[A-Za-z_]+\d?(?:(?:\??\.|::|->)[A-Za-z_]+\d?)+[!?]?", value))


def is_about_secrets(value: str) -> bool:
    """An identifier or a label such as `access_token`, `X-Api-Key` or `Wrong password`."""
    return not re.search(r"\d", value) and any(map(names.is_secret_word, names.words(value)))


def is_sentence(value: str) -> bool:
    return bool(re.match(r"[A-Z][a-z]* \S", value))


def reads_like_yaml(line: str) -> bool:
    """The rest of a line after `name: `. Code would have signs or capitals there, and prose its small words."""
    return bool(re.fullmatch(r"[a-z][a-z\d._ -]*[a-z\d]", line)) and _PROSE.isdisjoint(re.split("[ .]", line))


def looks_random(value: str) -> bool:
    if " " in value:
        return False
    if re.fullmatch(r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}", value):
        return True
    for run in re.findall(rf"[A-Za-z\d+/]{{{_SHORTEST_RANDOM},}}", value):
        changes = len(re.findall(r"[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]", run))
        # An identifier is nearly all words, and a word has a vowel among its letters.
        in_words = sum(map(len, re.findall("[A-Z]?(?=[a-z]{0,3}[aeiouy])[a-z]{3,}|/", run)))
        if changes > 1 and (in_words < _MOST_IN_WORDS * len(run) or changes * _CHARACTERS_PER_CHANGE >= len(run)):
            return True
    return False


def looks_chosen(value: str) -> bool:
    """Like a password and unlike a word: letters with a digit or a sign."""
    return len(value) >= _SHORTEST_TRACED and bool(re.search("[A-Za-z]", value) and re.search(r"[\d!@#$%^&*]", value))


def can_be_traced(value: str) -> bool:
    """Whether other occurrences of a secret's text are likely to be that secret."""
    if value.lower() in _EVERYDAY or (is_about_secrets(value) and len(names.words(value)) <= 2):
        return False
    return len(value) >= _SHORTEST_TRACED
