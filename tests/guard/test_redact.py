import pytest

from ratchet.guard.redact import redact


@pytest.mark.parametrize(
    "text",
    [
        "GITHUB_TOKEN=SECRET git push",
        "export DB_PASSWORD='two SECRET words'",
        "deploy --api-key SECRET",
        "curl -H 'Authorization: Bearer SECRET12345'",
        "curl -u dev:SECRET example.com",
        "git clone https://dev:SECRET@example.com/a",
        "mysql -uroot -pSECRET",
        'echo \'{"client_secret": "SECRET"}\'',
        "echo ghp_SECRET0123456789",
        "cat > .env <<E\nANYTHING=SECRET\nE",
        "echo '-----BEGIN RSA PRIVATE KEY-----\nSECRET'",
    ],
)
def test_secrets_are_hidden(text):
    assert "SECRET" not in redact(text)


@pytest.mark.parametrize(
    "text", ["git reset --hard origin/main", "mkdir -p a && A=1 rm -rf ~/keys"]
)
def test_the_rest_stays_readable(text):
    assert redact(text) == text
