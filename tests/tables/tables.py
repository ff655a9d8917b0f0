"""Reads a file as a scan does."""

from detox_spacy.tables.sources import open_sources, survey


def read(path, *columns, encoding="utf-8"):
    with open_sources([path], columns, encoding, None) as (source,):
        survey([source])
        return [(source.try_post(row), row) for row in source.rows()]


def posts(path, *columns, **options):
    return [post for post, _ in read(path, *columns, **options)]


def save(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def unread(path, *columns):
    with open_sources([path], columns, "utf-8", None) as sources:
        return survey(sources).coverage[0].unread
