import re
import uuid

import psycopg
import pytest

import qarac

SECRET = "s3cr3t"


def cut_connections(url):
    """As a restart of the server does."""
    with psycopg.connect(url.partition("?")[0]) as connection:
        connection.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = %s",
            ["doomed"],
        )


def test_a_lost_connection_is_an_error_within_a_job_and_mended_between_them(
    new_url, model, write, docs
):
    url = f"{new_url()}&application_name=doomed"
    write("a.txt", "The boiler is in the cellar.")
    index = qarac.Index(url, model=model)
    with pytest.raises(qarac.QaracError, match="can't be used"):
        index.add(docs, progress=lambda done, total: cut_connections(url))
    assert len(index.add(docs).added) == 1
    cut_connections(url)
    assert len(index.search("boiler")) == 1


def test_the_right_password_is_never_shown(new_url, examples):
    url = new_url()
    password = re.search(r":(\w+)@", url)[1]
    shown = repr([examples.copy(url), qarac.Index(url)])
    assert "postgresql://" in shown
    assert password not in shown


@pytest.mark.parametrize("typed", ["{}", "{}@{}", "{}/{}", "{}?{}", "{}#{}", "{}%zz", "[{}"])
def test_nor_is_a_wrong_one(new_url, typed):
    url = re.sub(r":\w+@", f":{typed.replace('{}', SECRET)}@", new_url())
    for location in (url, re.sub(r":[^/]*@", "@", new_url()) + f"&password={SECRET}"):
        with pytest.raises(qarac.QaracError) as failure:
            qarac.Index(location).status()
        assert SECRET not in f"{failure.value} {failure.value.__cause__}"


@pytest.mark.parametrize("encoding", ["UTF8", "SQL_ASCII"])
def test_a_role_needs_to_own_only_its_schema(new_url, model, write, docs, encoding):
    name = f"test_{uuid.uuid4().hex}"
    server = new_url().partition("?")[0]
    database = f"{server.rpartition('/')[0]}/{name}"
    with psycopg.connect(server, autocommit=True) as administrator:
        administrator.execute(f"CREATE ROLE {name} LOGIN PASSWORD '{SECRET}'")
        administrator.execute(f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
    with psycopg.connect(database) as administrator:
        administrator.execute(f"CREATE EXTENSION vector; CREATE SCHEMA qarac AUTHORIZATION {name}")

    write("café.txt", text := "The crème brûlée costs 5 € in 東京.")
    with qarac.Index(re.sub(r"//.*@", f"//{name}:{SECRET}@", database), model=model) as index:
        index.add(docs)
        assert index.search("brûlée", keyword_weight=1)[0].source.quote == text


def test_another_scheme_is_refused():
    with pytest.raises(qarac.InputError, match="postgresql://"):
        qarac.Index("mysql:///documents")
