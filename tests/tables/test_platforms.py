"""Exports in the shapes that the platforms' tools write, with model-written posts."""

import json

import pytest

from detox_spacy.apps.review.details import read_details
from detox_spacy.tables import json_values

from .tables import posts, read, save, unread

PROSE = "Words that are in no post of anyone"


def discord(content="", **fields):
    author = {"id": "7", "name": "ann", "nickname": PROSE, "roles": [{"name": PROSE}]}
    message = {"id": "3", "type": "Default", "timestamp": "2026-03-01T10:00:00+00:00"}
    return {**message, "content": content, "author": author, "embeds": [], **fields}


def channel(*messages):
    return {"guild": {"id": "1"}, "channel": {"id": "2", "topic": PROSE}, "messages": messages}


def slack(text="", **fields):
    profile = {"real_name": "Ann", "title": PROSE}
    message = {"type": "message", "user": "U1", "ts": "1772359200.000100"}
    return {**message, "text": text, "user_profile": profile, **fields}


def rich_text(*parts):
    section = {"elements": [{"type": "text", "text": part} for part in parts]}
    return [{"type": "rich_text", "elements": [section]}]


def telegram(**fields):
    message = {"id": 3, "type": "message", "date": "2026-03-01T10:00:00", "date_unixtime": "1"}
    return {**message, "from": "Ann", "photo": f"({PROSE}.)", **fields}


def chat(*messages):
    return {"name": PROSE, "type": "private_group", "id": 2, "messages": messages}


def tweet(text, **fields):
    entities = {"hashtags": [{"text": "tag"}], "user_mentions": [{"name": PROSE}]}
    details = {"id_str": "3", "created_at": "Sun Mar 01 10:00:00 +0000 2026", "source": PROSE}
    return {**details, "full_text": text, "entities": entities, **fields}


def twitch(text):
    message = {"body": text, "fragments": [{"text": letter} for letter in text]}
    place = {"_id": "3", "content_id": "2", "content_offset_seconds": 61.0}
    return {**place, "commenter": {"display_name": "Ann", "bio": PROSE}, "message": message}


def youtube(**snippet):
    details = {"videoId": "v", "authorDisplayName": "Ann", "publishedAt": "2026-03-01T10:00:00Z"}
    return {"kind": "youtube#comment", "id": "3", "snippet": details | snippet}


def reddit(kind="t1", **fields):
    details = {"id": "3", "author": "ann", "created_utc": 1772359200.0, "permalink": "/r/a/3/"}
    return {"kind": kind, "data": {**details, "subreddit": "a", "body_html": PROSE, **fields}}


def listing(*children):
    return {"kind": "Listing", "data": {"children": children}}


def toot(content, **fields):
    note = {"id": "3", "type": "Note", "attributedTo": "ann", "url": "https://example.com/3"}
    note |= {"content": content, "contentMap": {"en": content}, "summary": None, **fields}
    return {"type": "Create", "object": note}


def status(content, **fields):
    account = {"acct": "ann", "note": PROSE}
    return {"id": "3", "content": content, "spoiler_text": "", "account": account, **fields}


def wordpress(text, **fields):
    details = {"id": 3, "author": 0, "author_name": "Ann", "link": "https://example.com/#3"}
    return {**details, "author_user_agent": PROSE, "content": {"rendered": text}, **fields}


EMBED = {"title": "a", "description": "b", "fields": [{"name": "c", "value": "d"}]}
STYLED = ["t", {"type": "bold", "text": "wo"}]
PARAGRAPH = {"type": "paragraph", "text": {"type": "concat", "text": [{"type": "empty"}, *STYLED]}}
DIRECT = {"id": "3", "senderId": "7", "text": "one", "createdAt": "2026", "mediaUrls": []}
MORE = {"kind": "more", "data": {"id": "m", "children": ["abc", "def"]}}
# A post's parts are written with | between them.
EXPORTS = {
    "Discord": (
        channel(
            discord("one", embeds=[EMBED | {"footer": {"text": "e"}}]),
            discord(forwardedMessage={"content": "two", "embeds": [EMBED]}),
            discord(attachments=[{"fileName": "a cat.png"}]),
            discord(components=[{"components": [{"label": "three"}]}]),
        ),
        ["one|a|b|c|d|e", "two|a|b|c|d", "", "three"],
    ),
    "Discord's API": (
        [
            discord("one", referenced_message=discord("old")),
            discord(message_snapshots=[{"message": {"content": "two"}}]),
            discord(poll={"question": {"text": "a"}, "answers": [{"poll_media": {"text": "b"}}]}),
        ],
        ["one", "two", "a|b"],
    ),
    "Slack": (
        [
            slack("*one* &amp; <@U2>", blocks=rich_text("one", " & "), root=slack("old")),
            slack(attachments=[{"fallback": "two", "text": "two", "fields": [{"value": "a"}]}]),
            slack("a", blocks=[{"type": "section", "text": {"type": "mrkdwn", "text": "b"}}]),
            slack(attachments=[{"blocks": rich_text("c")}], files=[{"preview": "d"}]),
            slack("new", subtype="message_changed", original=slack("old")),
        ],
        ["*one* &amp; <@U2>", "two|a", "a|b", "c|d", "new", "old"],
    ),
    "Telegram": (
        chat(
            telegram(text=STYLED, text_entities=[{"type": "plain", "text": "t"}]),
            telegram(text="", poll={"question": ["cl", "ass"], "answers": [{"text": "ass"}]}),
            telegram(text="", todo_list={"title": "a", "answers": [{"text": STYLED}]}),
            telegram(text="", type="service", action="edit_group_title", title="b"),
            telegram(rich_message={"blocks": [PARAGRAPH]}),
        ),
        ["two", "class|ass", "a|two", "b", "two"],
    ),
    "Telegram's account": (
        {
            "about": PROSE,
            "personal_information": {"bio": PROSE},
            "chats": {"about": PROSE, "list": [chat(telegram(text="one")), chat()]},
            "left_chats": {"list": [chat(telegram(text="two"))]},
        },
        ["one", "two"],
    ),
    "X": ([{"tweet": tweet("one")}, tweet("two")], ["one", "two"]),
    "X's other files": (
        [
            {"noteTweet": {"noteTweetId": "3", "core": {"text": "a", "hashtags": [{"text": "x"}]}}},
            {"like": {"tweetId": "3", "fullText": "b"}},
            {"like": {"tweetId": "4"}},
            {"dmConversation": {"messages": [{"joinConversation": {}}, {"messageCreate": DIRECT}]}},
        ],
        ["a", "b", "", "one"],
    ),
    "X's API": (
        [tweet("o…", extended_tweet={"full_text": "one"}, quoted_status=tweet("two"))],
        ["one", "two"],
    ),
    "Twitch": (
        {"streamer": {}, "video": {"title": PROSE}, "comments": [twitch("one"), twitch("two")]},
        ["one", "two"],
    ),
    "YouTube": (
        {
            "kind": "youtube#commentThreadListResponse",
            "items": [
                {
                    "snippet": {"topLevelComment": youtube(textOriginal="one", textDisplay="<b>")},
                    "replies": {"comments": [youtube(textDisplay="two")]},
                }
            ],
        },
        ["one", "two"],
    ),
    "YouTube's live chat": (
        [youtube(displayMessage="Ann: one", superChatDetails={"userComment": "one"})],
        ["Ann: one"],
    ),
    "yt-dlp": (
        {"title": PROSE, "comments": [{"text": "one"}], "extractor": "a", "webpage_url": "b"},
        ["one"],
    ),
    "Reddit": (
        [
            listing(reddit("t3", title="a", selftext="b", poll_data={"options": [{"text": "c"}]})),
            listing(
                reddit(body="one", replies=listing(reddit(body="two", replies=""), MORE)), MORE
            ),
        ],
        ["a|b|c", "one", "two"],
    ),
    "Reddit's dumps": (
        [reddit(title="a", selftext="")["data"], reddit(body="one")["data"]],
        ["a", "one"],
    ),
    "Mastodon": (
        {
            "orderedItems": [
                toot("<p>one</p>", summary="a", attachment=[{"name": "b"}], tag=[{"name": "#x"}]),
                {"type": "Announce", "object": "https://example.com/9"},
                toot("two", type="Question", oneOf=[{"type": "Note", "name": "c"}]),
            ]
        },
        ["<p>one</p>|a|b", "two|c"],
    ),
    "Mastodon's API": (
        [status("one", spoiler_text="a", card={"title": PROSE}), status("", reblog=status("two"))],
        ["one|a", "", "two"],
    ),
    "WordPress": (
        [wordpress("one", _embedded={"up": [wordpress("x")], "children": [[wordpress("two")]]})],
        ["one", "two"],
    ),
}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(("export", "expected"), EXPORTS.values(), ids=EXPORTS)
def test_all_that_people_wrote_is_read_once(tmp_path, name, export, expected):
    values = export if isinstance(export, list) else [export]
    lines = "\n".join(json.dumps(value, sort_keys=True) for value in values)
    path = save(tmp_path, name, lines if name == "a.jsonl" else json.dumps(export, indent=1))
    assert [post.replace("\n\n", "|") for post in posts(path)] == expected
    assert unread(path) == {}


@pytest.mark.parametrize("sort_keys", [False, True])
@pytest.mark.parametrize(
    "name", ["Discord", "Telegram", "Telegram's account", "Twitch", "Mastodon"]
)
def test_an_export_longer_than_the_window(tmp_path, monkeypatch, name, sort_keys):
    def lengthen(value):
        if isinstance(value, dict):
            lists = ("messages", "comments", "orderedItems")
            return {k: list(v) * 20 if k in lists else lengthen(v) for k, v in value.items()}
        return list(map(lengthen, value)) if isinstance(value, list) else value

    path = save(tmp_path, "a.json", json.dumps(lengthen(EXPORTS[name][0]), sort_keys=sort_keys))
    whole = [(post, row.cells, read_details(row, {})) for post, row in read(path)]
    monkeypatch.setattr(json_values, "WINDOW", 1000)
    assert [(post, row.cells, read_details(row, {})) for post, row in read(path)] == whole
    assert unread(path) == {}


@pytest.mark.parametrize(
    ("name", "details"),
    {
        "Discord": "3, ann, 2026-03-01T10:00:00+00:00, https://discord.com/channels/1/2/3",
        "Slack": "1772359200.000100, Ann, 2026-03-01 10:00:00 UTC, ",
        "Telegram": "3, Ann, 2026-03-01T10:00:00, ",
        "X": "3, , Sun Mar 01 10:00:00 +0000 2026, https://x.com/i/web/status/3",
        "Twitch": "3, Ann, , https://www.twitch.tv/videos/2?t=61s",
        "YouTube": "3, Ann, 2026-03-01T10:00:00Z, https://www.youtube.com/watch?v=v&lc=3",
        "Reddit": "3, ann, 2026-03-01 10:00:00 UTC, https://www.reddit.com/r/a/3/",
        "Mastodon": "3, ann, , https://example.com/3",
        "WordPress": "3, Ann, , https://example.com/#3",
    }.items(),
)
def test_a_posts_id_author_time_and_link(tmp_path, name, details):
    _, row = read(save(tmp_path, "a.json", json.dumps(EXPORTS[name][0])))[0]
    assert ", ".join(read_details(row, {}).values()) == details


@pytest.mark.parametrize(
    ("name", "columns", "expected"),
    [
        ("Discord", ["Content"], ["one|a|b|c|d|e", "two|a|b|c|d", "", "three"]),
        ("Discord", ["author.name"], ["ann"] * 4),
        ("Reddit's dumps", ["title", "body"], ["a", "one"]),
        ("Reddit", ["data.body"], ["one", "two"]),
        ("YouTube", ["snippet.topLevelComment.snippet.textOriginal"], ["one", "two"]),
    ],
)
def test_a_named_column(tmp_path, name, columns, expected):
    path = save(tmp_path, "a.json", json.dumps(EXPORTS[name][0]))
    assert [post.replace("\n\n", "|") for post in posts(path, *columns)] == expected


def test_a_file_that_only_resembles_a_platforms_loses_no_post(tmp_path):
    export = channel({"id": 1, "body": "one", "thread": [{"text": "two"}]})
    assert posts(save(tmp_path, "a.json", json.dumps(export))) == ["one", "two"]


def test_the_script_of_an_x_archive(tmp_path):
    script = f"window.YTD.tweets.part0 = {json.dumps(EXPORTS['X'][0], indent=2)};\n"
    assert posts(save(tmp_path, "tweets.js", script)) == ["one", "two"]
