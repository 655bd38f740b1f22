"""`prices refresh` and `prices check`, against a server on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bridge.pricing import tables
from bridge.pricing.catalog import Catalog
from bridge.pricing.model import DAY
from bridge.pricing.sources import refresh
from tests.pricing.commands import leadline

MODELS = [f"claude-test-{number}" for number in range(4)]


def feed(rate=3, models=MODELS, unit="input_mtok", **more):
    prices = {unit: rate, "output_mtok": 5 * rate}
    listed = [{"id": name, "match": {"equals": name}, "prices": prices, **more} for name in models]
    provider = {"id": "anthropic", "name": "Anthropic", "api_pattern": "", "models": listed}
    return json.dumps({"units": {}, "providers": [provider]}).encode()


def limits(models=MODELS, most=8000, **more):
    fields = {"litellm_provider": "anthropic", "mode": "chat", "max_input_tokens": 10**5, "max_output_tokens": most}
    return json.dumps(dict.fromkeys(models, fields | more)).encode()


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body, missing = self.server.reply
        self.send_response(status)
        self.send_header("Content-Length", str(len(body) + missing))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Ships small tables of ten days ago. Returns a function that refreshes one of them from a given reply."""
    rates = refresh.genai_prices.extract(json.loads(feed()))
    shipped = {tables.RATES: rates, tables.LIMITS: ({}, refresh.litellm.extract(json.loads(limits()), rates[0]))}
    for name, content in shipped.items():
        edition = tables.Edition(f"{name} 1.0", "", "released", time.time() - 10 * DAY)
        (tmp_path / f"{name}.json").write_bytes(tables.encode(edition, *content))
    monkeypatch.setattr(tables, "SHIPPED", tmp_path)
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def run(body, status=200, missing=0, flag="--rates-url"):
            server.reply = status, body, missing
            return leadline(f"prices refresh {flag} http://127.0.0.1:{server.server_port}/")

        yield run
        server.shutdown()


def input_rate():
    return Catalog().find(MODELS[0]).rates(time.time()).input


def test_a_refresh_puts_new_prices_in_force_and_only_then_says_fetched(serve):
    assert "fetched" not in leadline("prices", MODELS[0]).words.lower()
    assert serve(feed(4, [*MODELS, "claude-new"])).status == 0
    assert input_rate() == 4
    assert "List prices from genai-prices, fetched" in leadline("prices claude-new").words


def test_the_older_feed_that_is_a_bare_list_is_read_too(serve):
    assert serve(json.dumps(json.loads(feed(4))["providers"]).encode()).status == 0
    assert input_rate() == 4


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"body": b"", "status": 500}, "Internal Server Error"),
        ({"body": b"", "status": 404}, "Not Found"),
        ({"body": feed(5), "missing": 100}, "cut off"),
        ({"body": feed(5)[:-40]}, "not in the format"),
        ({"body": b"<html>Sign in to the Wi-Fi</html>"}, "not in the format"),
        ({"body": b'{"data": []}'}, "it has no 'providers'"),
        ({"body": b"[]"}, "only 0 of the 4 models"),
        ({"body": b"[" * 100_000}, "not in the format"),
        ({"body": feed(5, MODELS[:1])}, "only 1 of the 4 models"),
        ({"body": feed(5, MODELS[:3])}, "older than the data in force: it lacks claude-test-3"),
        ({"body": feed(5, unit="prompt_mtok")}, "only 0 of the 4 models"),
        ({"body": feed(0.000005)}, "another unit"),
        ({"body": feed(-5)}, "only 0 of the 4 models"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply_is_named_and_the_last_good_copy_stays(serve, reply, cause):
    serve(feed(4))
    failed = serve(**reply)
    assert (failed.status, input_rate()) == (1, 4)
    assert cause in failed.words
    assert "The last good copy stays in force" in failed.words


def test_a_price_on_a_new_kind_of_condition_leaves_that_model_alone_unpriced(serve):
    changed = json.loads(feed(4))
    changed["providers"][0]["models"][1]["prices"] = [{"constraint": {"weekday": 6}, "prices": {"input_mtok": 1}}]
    assert serve(json.dumps(changed).encode()).status == 0
    assert (input_rate(), Catalog().find(MODELS[1]).rates(time.time())) == (4, None)


def test_an_endless_reply_is_refused(serve, monkeypatch):
    monkeypatch.setattr(refresh, "LARGEST", 100)
    assert "it is over 100 bytes" in serve(feed(4)).words


def test_refreshed_limits_keep_a_retired_model_that_litellm_has_deleted(serve):
    serve(limits(deprecation_date="2020-01-01"), flag="--limits-url")
    serve(limits(MODELS[1:], most=9000), flag="--limits-url")
    deleted, kept = map(Catalog().find, MODELS[:2])
    assert (deleted.is_retired(time.time()), kept.limits.max_output) == (True, 9000)


def test_check_passes_only_once_both_sources_are_fresh(serve):
    assert (leadline("prices check --max-age 2d").status, leadline("prices check --max-age 2w").status) == (1, 0)
    serve(feed(4))
    assert leadline("prices check --max-age 2d").status == 1
    serve(limits(), flag="--limits-url")
    assert leadline("prices check --max-age 2d --json").json()["fresh"]


def test_a_damaged_copy_is_not_served_and_check_sees_that(serve):
    serve(feed(4))
    serve(limits(), flag="--limits-url")
    path = tables.fetched_file(tables.RATES)
    path.write_bytes(path.read_bytes().replace(b'"input":"4"', b'"input":"9"'))
    assert (input_rate(), leadline("prices check --max-age 2d").status) == (3, 1)


def test_an_upgrade_with_later_data_wins_over_an_old_refresh(serve):
    serve(feed(4))
    later = tables.Edition("genai-prices 2.0", "", "released", time.time() + 5)
    content = refresh.genai_prices.extract(json.loads(feed(2)))
    (tables.SHIPPED / f"{tables.RATES}.json").write_bytes(tables.encode(later, *content))
    assert input_rate() == 2
