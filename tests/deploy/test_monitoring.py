"""The Prometheus and Grafana files, against a real Prometheus and a real worker."""

import json
import math
import re
import subprocess
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

import yaml
from msgspec.structs import replace

from newsvane.cli import main
from newsvane.processes import Child, free_port
from tests.ingest.server import item, rss, running_site
from tests.pipeline.harness import Stream, get, wait_until
from tests.pipeline.news import make_articles, write_entities, write_lexicons
from tests.programs import program

DEPLOY = Path(__file__).parents[2] / "deploy"
RULES_FILE = DEPLOY / "prometheus/rules.yml"
RULES = {rule["alert"]: rule for rule in yaml.safe_load(RULES_FILE.read_text())["groups"][0]["rules"]}
PANELS = json.loads((DEPLOY / "grafana/dashboards/newsvane.json").read_text())["panels"]

# One sample a minute for 90 minutes, in promtool's notation.
HEALTHY = {
    'up{job="newsvane"}': "1x90",
    "newsvane_ready": "1x90",
    "newsvane_recoveries_total": "1x90",
    "newsvane_consumer_lag": "900000-5000x90",
    'newsvane_latency_seconds_bucket{le="1"}': "0+9x90",
    'newsvane_latency_seconds_bucket{le="60"}': "0+9x90",
    'newsvane_latency_seconds_bucket{le="+Inf"}': "0+9x90",
    "newsvane_articles_total": "0+100x90",
    "newsvane_rejected_total": "0x90",
    'newsvane_reloads_total{result="refused"}': "0x90",
    'newsvane_feeds{state="ok"}': "9x90",
    'newsvane_feeds{state="failing"}': "1x90",
}
FAULTS = {
    "NewsvaneDown": {'up{job="newsvane"}': "_x90"},
    "NewsvaneWorkerNotReady": {"newsvane_ready": "0x90"},
    "NewsvaneRebalancing": {"newsvane_recoveries_total": "0+1x90"},
    "NewsvaneFallingBehind": {"newsvane_consumer_lag": "0+1000x90"},
    "NewsvaneSlow": {'newsvane_latency_seconds_bucket{le="1"}': "0x90"},
    "NewsvaneNoArticles": {"newsvane_articles_total": "_x90"},
    "NewsvaneManyRejections": {"newsvane_rejected_total": "0+20x90"},
    "NewsvaneChangeRefused": {'newsvane_reloads_total{result="refused"}': "0x85 1x5"},
    "NewsvaneFeedsFailing": {'newsvane_feeds{state="failing"}': "5x90"},
}


def promtool(*arguments):
    done = subprocess.run([program("promtool"), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_promtool_passes_the_configuration_and_the_rules():
    promtool("check", "config", DEPLOY / "prometheus/prometheus.yml")


def test_each_fault_fires_its_alert_and_no_other(tmp_path):
    def case(changes, alerts):
        firing = [{"labels": f'{{alertname="{alert}"}}', "value": 1} for alert in alerts]
        query = 'count by (alertname) (ALERTS{alertstate="firing"})'
        return {
            "interval": "1m",
            "input_series": [{"series": name, "values": run} for name, run in (HEALTHY | changes).items()],
            "promql_expr_test": [{"expr": query, "eval_time": "89m", "exp_samples": firing}],
        }

    assert FAULTS.keys() == RULES.keys()
    cases = [case({}, []), *(case(changes, [alert]) for alert, changes in FAULTS.items())]
    (tmp_path / "cases.yml").write_text(yaml.safe_dump({"rule_files": [str(RULES_FILE)], "tests": cases}))
    promtool("test", "rules", tmp_path / "cases.yml")


def test_grafana_provisions_the_source_that_the_panels_use():
    path = DEPLOY / "grafana/provisioning/datasources/prometheus.yml"
    [source] = yaml.safe_load(path.read_text())["datasources"]
    assert {panel["datasource"]["uid"] for panel in PANELS} == {source["uid"]}


def start_prometheus(folder, port, target):
    """With the shipped configuration, but a fixed target in place of Compose's DNS, and quicker."""
    config = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
    config |= {"global": {"scrape_interval": "1s"}, "rule_files": [str(RULES_FILE)]}
    [job] = config["scrape_configs"]
    del job["dns_sd_configs"]
    job["static_configs"] = [{"targets": [target]}]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    options = ["--config.file=prometheus.yml", "--storage.tsdb.path=samples"]
    return Child([program("prometheus"), *options, f"--web.listen-address=127.0.0.1:{port}"], cwd=folder)


def test_every_query_returns_data_from_a_real_worker(kafka_settings, tmp_path):
    files = {"entities": write_entities(tmp_path), "lexicons": write_lexicons(tmp_path)}
    settings, port, seeds = replace(kafka_settings, profile="paper", **files), free_port(), count()
    queries = {target["expr"] for panel in PANELS for target in panel["targets"]}
    # A rule returns nothing while all is well, so each series that it selects is asked for instead.
    selectors = re.compile(r"\b(?:newsvane_\w+|up\b)(?:\{.*?\})?")
    queries |= {selector for rule in RULES.values() for selector in selectors.findall(rule["expr"])}

    def values(query):
        query = urlencode({"query": query.replace("$__rate_interval", "1m")})
        status, body = get(port, f"/api/v1/query?{query}")
        assert status in (0, 200, 503), body
        results = json.loads(body)["data"]["result"] if status == 200 else []
        return [value for result in results if math.isfinite(value := float(result["value"][1]))]

    def all_answered():
        stream.send(make_articles(20, next(seeds)))
        queries.difference_update([query for query in queries if values(query)])
        return not queries

    with Stream(settings, tmp_path) as stream, running_site() as site:
        worker = stream.start_worker()
        prometheus = start_prometheus(tmp_path, port, f"127.0.0.1:{worker.port}")
        try:
            feeds = [site.serve("/good", rss(item("Norvia was praised"))), site.url("/gone")]
            main(["feed", *feeds, "--broker", settings.broker, "--prefix", settings.prefix])
            worker.wait_ready()
            wait_until(all_answered, queries, interval_s=1)
            wait_until(lambda: values("newsvane_feeds") == [1, 1], "one working and one failing feed")
            assert values("sum(rate(newsvane_articles_total[1m]))")[0] > 0
        finally:
            prometheus.stop()
