"""TLS and SASL, against a real broker with a listener for each."""

import asyncio
import signal
from types import SimpleNamespace

import pytest
import trustme
from cryptography.hazmat.primitives import serialization
from msgspec.structs import replace

from newsvane.errors import NewsvaneError
from newsvane.kafka.client import connection
from newsvane.kafka.local import LocalKafka
from newsvane.kafka.topics import ensure_topics
from newsvane.processes import free_port
from newsvane.settings import Settings
from tests.pipeline.harness import Stream
from tests.pipeline.news import make_articles, write_entities, write_lexicons

LOGIN = {"sasl_user": "reader", "sasl_password": "a secret"}


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("secured"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    trustme.CA().cert_pem.write_to_path(folder / "other-ca.pem")
    authority.issue_cert("client.example").private_key_and_cert_chain_pem.write_to_path(folder / "client.pem")
    server = authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA)
    (folder / "server.pem").write_bytes(
        pkcs8(server.private_key_pem.bytes()) + server.cert_chain_pems[0].bytes()
    )

    kafka = LocalKafka(folder / "kafka")
    protocols = {"MUTUAL": "SSL", "LOGIN": "SASL_SSL", "CLEAR": "SASL_PLAINTEXT"}
    addresses = {name: f"127.0.0.1:{free_port()}" for name in protocols}
    kafka.properties["listeners"] += "".join(f",{name}://{address}" for name, address in addresses.items())
    kafka.properties["listener.security.protocol.map"] += "".join(f",{n}:{p}" for n, p in protocols.items())
    plain = 'org.apache.kafka.common.security.plain.PlainLoginModule required user_reader="a secret";'
    kafka.properties |= {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": folder / "server.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": folder / "ca.pem",
        "listener.name.mutual.ssl.client.auth": "required",
        "listener.name.clear.sasl.enabled.mechanisms": "PLAIN",
        "listener.name.clear.plain.sasl.jaas.config": plain,
        "listener.name.login.sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
        "listener.name.login.plain.sasl.jaas.config": plain,
        "listener.name.login.scram-sha-512.sasl.jaas.config": (
            "org.apache.kafka.common.security.scram.ScramLoginModule required;"
        ),
    }
    kafka.format_options += ["--add-scram", 'SCRAM-SHA-512=[name=reader,password="a secret"]']
    kafka.start()
    yield SimpleNamespace(
        folder=folder,
        mutual=Settings(
            broker=addresses["MUTUAL"], tls_ca=str(folder / "ca.pem"), tls_cert=str(folder / "client.pem")
        ),
        login=Settings(broker=addresses["LOGIN"], tls_ca=str(folder / "ca.pem"), **LOGIN),
        clear=Settings(broker=addresses["CLEAR"], **LOGIN),
    )
    kafka.stop(signal.SIGKILL)


def pkcs8(pem):
    """The only form of a private key that Kafka reads."""
    key = serialization.load_pem_private_key(pem, None)
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def reach(settings):
    return asyncio.run(ensure_topics(settings, only=["newsvane.articles"]))


def test_the_whole_stream_runs_over_tls_with_scram(secured, tmp_path):
    files = {"entities": write_entities(tmp_path), "lexicons": write_lexicons(tmp_path)}
    articles = make_articles(200)
    with Stream(replace(secured.login, sasl_mechanism="SCRAM-SHA-512", **files), tmp_path) as stream:
        worker = stream.start_worker()
        stream.send(articles)
        stream.drain()
        assert not stream.differences(stream.report(articles))
        assert "a secret" not in worker.log.read_text()


def test_plain_login_and_client_certificates(secured):
    assert reach(secured.login) == reach(secured.mutual) == {"newsvane.articles": 8}


def test_a_password_travels_in_clear_only_on_request(secured):
    assert connection(secured.clear)["security_protocol"] == "SASL_SSL"
    with pytest.raises(NewsvaneError, match="cannot reach Kafka"):
        reach(secured.clear)
    assert reach(replace(secured.clear, sasl_without_tls=True))


def test_wrong_credentials_are_refused_with_the_cause(secured):
    by_name = secured.login.broker.replace("127.0.0.1", "localhost")
    for settings, cause in [
        (replace(secured.login, sasl_password="wrong"), "Invalid username or password"),
        (replace(secured.login, sasl_password=None), "NEWSVANE_SASL_PASSWORD"),
        (replace(secured.login, tls_ca=str(secured.folder / "other-ca.pem")), "CERTIFICATE_VERIFY_FAILED"),
        (replace(secured.login, broker=by_name), "mismatch"),
        (replace(secured.login, tls_ca=str(secured.folder / "missing.pem")), "cannot read .*missing.pem"),
        (replace(secured.mutual, tls_cert=None), "cannot reach Kafka"),
    ]:
        with pytest.raises(NewsvaneError, match=cause):
            reach(settings)
