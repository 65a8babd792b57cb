"""What can be checked of the containers without running them."""

import json
import os
import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from newsvane import Analyzer
from newsvane.cli import main
from newsvane.settings import Settings, load_settings
from tests.programs import program

ROOT = Path(__file__).parents[2]
KUBERNETES = ROOT / "deploy/kubernetes"
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
RESOURCES = [
    resource
    for name in yaml.safe_load((KUBERNETES / "kustomization.yaml").read_text())["resources"]
    for resource in yaml.safe_load_all((KUBERNETES / name).read_text())
]
NAMED = {(resource["kind"], resource["metadata"]["name"]): resource for resource in RESOURCES}
PODS = [resource["spec"]["template"]["spec"] for resource in RESOURCES if resource["kind"] == "Deployment"]


def test_compose_accepts_the_file_and_publishes_only_on_loopback():
    command = [program("docker-compose")]
    options = {"cwd": ROOT, "env": os.environ | {"NEWSVANE_WEB_TOKEN": "secret"}, "text": True}
    config = subprocess.check_output([*command, "config", "--format", "json"], **options)
    services = json.loads(config)["services"].values()
    assert {port["host_ip"] for service in services for port in service.get("ports", ())} == {"127.0.0.1"}
    mounts = [mount for service in services for mount in service["volumes"] if mount["type"] == "bind"]
    assert all(Path(mount["source"]).is_dir() and mount["read_only"] for mount in mounts)
    assert "ports" not in SERVICES["worker"]  # or it could not be scaled


@pytest.mark.parametrize("key", NAMED, ids="/".join)
def test_kubernetes_schemas(key):
    assert kubernetes_validate.validate(NAMED[key], "1.35", strict=True)


def test_pods_refer_to_what_exists():
    for pod in PODS:
        [container] = pod["containers"]
        volumes = {volume["name"]: volume for volume in pod["volumes"]}
        assert {mount["name"] for mount in container["volumeMounts"]} == volumes.keys()
        assert ("ConfigMap", volumes["config"]["configMap"]["name"]) in NAMED
        assert ("ConfigMap", container["envFrom"][0]["configMapRef"]["name"]) in NAMED


def test_the_image_is_not_root_and_copies_what_exists():
    lines = [line.split() for line in (ROOT / "deploy/Dockerfile").read_text().splitlines() if line]
    [user] = [words[1] for words in lines if words[0] == "USER"]
    assert {pod["securityContext"]["runAsUser"] for pod in PODS} == {int(user.partition(":")[0])} != {0}
    copied = {path for words in lines if words[0] == "COPY" and "--" not in words[1] for path in words[1:-1]}
    sent = (ROOT / "deploy/Dockerfile.dockerignore").read_text().split()
    assert copied and all((ROOT / path).exists() and f"!{path}" in sent for path in copied)


def test_every_variable_is_a_valid_setting():
    groups = [service["environment"] for service in SERVICES.values() if "build" in service]
    for variables in [*groups, NAMED["ConfigMap", "newsvane-settings"]["data"]]:
        options = {name.removeprefix("NEWSVANE_").lower(): value for name, value in variables.items()}
        assert options.keys() <= set(Settings.__struct_fields__)
        assert load_settings(options).broker.startswith("kafka:")


def test_the_shipped_files_are_valid_and_name_no_feed(capfd):
    analyzer = Analyzer(entities=ROOT / "deploy/config/entities.csv")
    assert analyzer.analyze("France won.").mentions
    lines = (ROOT / "deploy/config/feeds.txt").read_text().splitlines()
    assert all(line.startswith("#") for line in lines)
    *command, _ = SERVICES["poller"]["command"]
    assert main([*command, "--dry-run", str(ROOT / "deploy/config/feeds.txt")]) == 1
    assert "no feed to poll" in capfd.readouterr().err
