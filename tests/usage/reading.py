from tests.support.run import ok


def report(*args, **options):
    return ok("usage", *args, "--json", **options).json


def spent(field, *args, **options):
    """Tokens by task, role, model or session."""
    rows = report("--by", field, *args, **options)["rows"]
    return {row[field]: row["tokens"] for row in rows if row["tokens"]}
