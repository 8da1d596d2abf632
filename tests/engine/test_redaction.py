import base64
from random import Random

import pytest

from realdiff.engine.redaction import Redactor
from realdiff.engine.values import Value
from tests.support.tracer import encoded

BLOB = base64.b64encode(Random(1).randbytes(48)).decode()


@pytest.mark.parametrize(
    "name", ["password", "db_password2", "apiKey", "API_KEY", "x-auth-token", "SecretKey", "user_email", "private_key"]
)
def test_secret_names(name):
    assert Redactor().is_secret_name(name)


@pytest.mark.parametrize("name", ["author", "sort_key", "key", "keyboard", "tokenizer", "secretary", "passenger"])
def test_harmless_names(name):
    assert not Redactor().is_secret_name(name)


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("redis://:{}@cache.invalid", "p@ss:word"),
        ("Authorization: Bearer {}", "abc123def456"),
        ("id {} used", "AKIA" + "A1" * 8),
        ("jwt {}", "eyJ" + "hbGciOi.eyJzdWIiOi.c2ln"),
        ("{} follows", "-----BEGIN RSA PRIVATE " + "KEY-----\nabc\n-----END RSA PRIVATE KEY-----"),
        ("blob {}", BLOB),
        ("host=db password={} port=1", "hunter22"),
        ('{{"api_key": "{}"}}', "hunter22"),
    ],
)
def test_a_credential_is_cut_out_of_its_text(template, secret):
    assert Redactor().scrub(template.format(secret)) == template.format("<redacted>")


@pytest.mark.parametrize(
    "text", ["https://host.invalid:8080/a@b", "0123456789abcdef" * 4, "/usr/Local/lib/python3/site/packages/Some/Name"]
)
def test_harmless_text_stays(text):
    assert Redactor().scrub(text) == text


def test_what_is_hidden_once_is_hidden_everywhere():
    redactor = Redactor(environment={"DEPLOY_TOKEN": "from-the-shell", "EDITOR": "notepad"})
    redactor.learn(Value(encoded(login={"user": "annabel", "password": "from-a-call"})))
    assert redactor.scrub("annabel from-a-call notepad from-the-shell") == "annabel <redacted> notepad <redacted>"
    assert "from-a" not in redactor.scrub_again("'from-a-c...'")
