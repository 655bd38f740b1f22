"""Secrets that have no name, and are known by their position in an address, a header, a command or a file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from . import names, values
from .origins import PREFIX
from .text import Span, Text

_WORD = r"""(?:\\?"([^"\n]{1,300}?)\\?"|'([^'\n]{1,300})'|([^\s"'`\\;|&-][^\s"'`\\]{0,300}))"""
_QUOTED = r"""\\?['"]([^'"\n]{1,300}?)\\?['"]"""
_ARGUMENTS = r"(?:[^\n|;&]|\\\n){0,200}?\s"
_AFTER_NAME = r"""\\?["']?\]?\s?[:=, ] {0,9}\\?["']?"""

# Each pattern is tried on the lower-cased text, if that holds its hint. The last group that matched is the secret.
_PATTERNS = (
    ("://", r"""://[^\s/:"'<>]{0,200}:(?!\d+[/,?])((?:[^\s"'<>/]|/(?!/)(?![^\s@]{0,300}/)){1,300})@[\w\[$({]"""),
    ("@tcp(", r""":([^\s:"']{1,200})@tcp\("""),
    ("jdbc:oracle", r"""jdbc:oracle:\w+:\w+/([^\s@"']{1,200})@"""),
    ("hooks.slack.com/", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,})"),
    ("/api/webhooks/", r"/api/webhooks/\d{1,30}/([\w-]{30,})"),
    ("api.telegram.org", r"api\.telegram\.org/bot(\d+:[\w-]{20,})"),
    ("sig=", r"sig=(?<=[?&;]sig=)([\w%+/=]{20,})"),
    (
        "authorization",
        rf"authorization{_AFTER_NAME}(?:basic|bearer|token|bot|api-?key|ssws|splunk) ([\w.~+/=:-]{{6,}})",
    ),
    ("bearer ", r"bearer ((?=[\w.~+/=-]{0,60}?\d)[\w.~+/=-]{20,})"),
    ("identified ", rf"identified (?:with \w+ )?by (?:password )?{_QUOTED}"),
    ("password", rf"password(?<![\w\"'`-]password)(?: e?|\()(?=\\?'){_QUOTED}(?!\w)"),
    (
        "login ",
        rf"login \S{{1,200}}\s+(?:\d+[\t?]\s*)?password {_WORD}(?=\s*$|\s+(?:\d+[\t?]|machine|account|port|default))",
    ),
    ("machine ", rf"machine \S{{1,200}} (?:login \S{{1,200}} )?password {_WORD}"),
    ("curl", r""" (?:-u ?|--(?:proxy-)?user[ =])["']?[\w.@+-]{0,100}:(?!\d+\b)([^\s"']{3,200})"""),
    ("curl", r""" (?:-u ?|--user[ =])["']?([\w-]{16,200}):["']?\s"""),
    ("mysql", rf"mysql(?:dump|admin|sh)?\b{_ARGUMENTS}-p(?!\d+[\s:]){_WORD}"),
    ("mariadb", rf"mariadb\b{_ARGUMENTS}-p(?!\d+[\s:]){_WORD}"),
    ("sshpass", rf"sshpass -p ?{_WORD}"),
    ("login", rf"login\b{_ARGUMENTS}-p {_WORD}"),
    ("mongo", rf"mongo(?:sh|dump|restore|export|import)?(?= ){_ARGUMENTS}-p (?!\d+[\s:]){_WORD}"),
    ("redis-cli", rf"redis-cli\b{_ARGUMENTS}-a {_WORD}"),
    ("sqlcmd", rf"sqlcmd\b{_ARGUMENTS}-p ?{_WORD}"),
    ("mosquitto_", rf"mosquitto_[ps]ub\b{_ARGUMENTS}-p (?!\d+\s){_WORD}"),
    ("ldap", rf"ldap(?:search|add|modify|delete|whoami|passwd)\b{_ARGUMENTS}-w {_WORD}"),
    ("zip ", rf"zip (?:-\w+ )?-p (?!\S+\.zip){_WORD}"),
    ("7z", rf"7za? {_ARGUMENTS}-p{_WORD}"),
    ("smbclient", rf"smbclient\b{_ARGUMENTS}-u ?[\w\\/.]+%{_WORD}"),
    ("openssl", rf"openssl enc\b{_ARGUMENTS}-k {_WORD}"),
    ("pass:", rf"pass:(?<=[ =]pass:){_WORD}"),
    ("htpasswd", rf"htpasswd -[a-z]*b[a-z]* (?:\S*[./]\S* )?\S+ {_WORD}"),
    ("rabbitmqctl", rf"rabbitmqctl (?:add_user|change_password) \S+ {_WORD}"),
    ("secret ", rf"secret set \S+ (?:-b|--body)[ =]{_WORD}"),
    ("chpasswd", r"""echo ["']?[\w-]+:([^\s"']{1,200})["']? ?\| ?(?:sudo )?chpasswd"""),
    (
        "echo ",
        rf"echo (?:-n )?{_WORD} ?\| ?(?:sudo -s|[^\n|]{{0,200}}(?:-stdin|--with-token|secret (?:create|set|put)))",
    ),
    ("securestring", rf"convertto-securestring (?:-string )?{_QUOTED}"),
    ("basicauth", rf"basicauth\([^,()\n]{{1,80}}, ?{_QUOTED}"),
    ("auth=(", rf"auth=\([^,()\n]{{1,80}}, ?{_QUOTED}"),
    ("identified ", r"identified by (?!password|values)(\w+)(?=;| (?:default|quota|account) )"),
    ("getconnection(", rf"getconnection\([^,\n]{{1,200}},[^,\n]{{1,80}}, ?{_QUOTED}\)"),
    ("lftp ", rf"lftp -u [\w.@-]+,{_WORD}"),
    ("ssh-keygen ", rf"ssh-keygen\b{_ARGUMENTS}-n {_QUOTED}"),
    ("vault ", r"vault (?:login|operator unseal) ([\w.+/-]{16,}=*)(?!\S)"),
    ("net ", rf"net user \S+ (?!/){_WORD}(?= /add)"),
    ("enable ", r"enable (?:secret|password) \d (\S+)"),  # this and the next two are in routers' settings
    ("username ", r"username \S+ (?:privilege \d+ )?(?:secret|password) \d (\S+)"),
    ("snmp-server ", r"snmp-server community (\S+)"),
    ("{sha}", r"\{sha\}([\w+/=]{20,})"),
    ("{ssha}", r"\{ssha\}([\w+/=]{20,})"),
    # Terraform and AWS mark a value as secret, whatever it is called.
    ("sensitive", r'"sensitive": true,[^{}]{0,200}?"value": "([^"\n]+)"'),
    ("securestring", r'"securestring",[^{}]{0,200}?"value": "([^"\n]+)"'),
    ('"keyname"', r'"keyname": "[^{}]{0,200}?"value": "([^"\n]+)"'),  # Azure's list of an account's keys
    # Bundler names a gem server's credentials after its host.
    (
        "bundle_",
        r"""bundle_(?!build__|mirror__|local__|gem__)\w+__[a-z]{2,12}: ["']?(?:[^\s:"']+:)?([^\s"'/]{6,200})""",
    ),
    ("user ", r"user \S{1,80} on [^\n>]{0,200}>(\S{1,200})"),  # Redis's list of users
)
# A key in an address: before its host, or as the end of a webhook's path.
_KEY_IN_ADDRESS = r"://(?:([\w-]{16,200})@|[^\s\"']{0,200}?hook[^\s\"']{0,200}/([\w-]{16,200}))"
_VARIABLE = rf"""(?m)^{PREFIX} *(?:export |- )?([A-Z][A-Z\d_]*)=["']?([\w+/-]{{20,}}=*)["']?\r?$"""
_NO_SECRETS = names.DESCRIPTIONS | names.word_set("public publishable hash uuid guid sid tag build release fingerprint")
_COOKIES = ("cookie", "cookie" + _AFTER_NAME), ("curl", "-b [\"']")
_COOKIE_LIST = r"""(?=[\w.-]{1,80}=)([^\n"']{1,4000})"""
_COOKIE_ATTRIBUTES = ("path", "domain", "expires", "max-age", "samesite", "priority", "lang", "locale", "theme")
_SHORTEST_COOKIE = 8
# A line of PostgreSQL's password file: host, port, database, user and password.
_PGPASS = r":(?:\d{4,5}|\*):(?:[a-z_][\w-]*|\*):(?:[a-z_][\w.@-]*|\*):(\S[^\n]{0,300}?)\r?$"
# In a file of secrets, a line that is only the secret, or ends in it after the name of its user.
_UNNAMED = (
    rf"""(?m)^{PREFIX}(?:"[^"\n]+" "([^"\n]+)"|\S+ +[^\s:]+:([^\s/]\S+)|"""
    rf"""[\w.@-]+:([^\s/:]\S{{3,}})|([^\s:=#\[{{]{{4,}}=*))\r?$"""
)


def find(searched: Text) -> Iterator[Span]:
    for finder in _by_pattern, _random_values, _cookies:
        yield from (span for span in finder(searched) if not values.is_stand_in(searched.plain[slice(*span)]))


def _by_pattern(searched: Text) -> Iterator[Span]:
    text, lower, words, kind = searched
    for hint, pattern in _PATTERNS:
        if hint in words:
            yield from (found.span(found.lastindex or 0) for found in re.finditer(pattern, lower, re.MULTILINE))
    if kind != "code":
        yield from (found.span(1) for found in re.finditer(_PGPASS, lower, re.MULTILINE))
    if kind == "secrets":
        yield from (found.span(found.lastindex or 0) for found in re.finditer(_UNNAMED, text))


def _random_values(searched: Text) -> Iterator[Span]:
    text, _, words, kind = searched
    if "://" in words:
        for found in re.finditer(_KEY_IN_ADDRESS, text):
            if values.looks_random(found[1] or found[2]):
                yield found.span(found.lastindex or 0)
    if kind == "configuration":
        for found in re.finditer(_VARIABLE, text):  # a random value is a secret unless its name says otherwise
            if _NO_SECRETS.isdisjoint(names.words(found[1])) and values.looks_random(found[2]):
                yield found.span(2)


def _cookies(searched: Text) -> Iterator[Span]:
    _, lower, words, _ = searched
    for hint, opening in _COOKIES:
        for header in re.finditer(opening + _COOKIE_LIST, lower) if hint in words else ():
            for cookie in re.compile(r"(?<![\w.-])([\w.-]+)=([^;\s\\]+)").finditer(lower, *header.span(1)):
                if cookie[1] not in _COOKIE_ATTRIBUTES and len(cookie[2]) >= _SHORTEST_COOKIE:
                    yield cookie.span(2)
