import asyncio
from threading import Event

import pytest

from examples.discord_bot import ReportingBot

from .discord_server import ANN, GENERAL, GUILD, REPORTS, Discord, member, message

LINK = f"https://discord.com/channels/{GUILD}/{GENERAL}/7"
FORWARD = {"type": 0, "content": "You moron", "timestamp": "2026-01-01T00:00:00+00:00"}
FORWARD |= {"edited_timestamp": None, "embeds": [], "attachments": []}


def run_bot(moderator, *events, after_report=lambda: None, expected=1):
    """The bot's reports, and every text that it judged."""
    judged = []

    def judge(text):
        judged.append(text)
        return moderator(text)

    async def run():
        reports = []
        async with Discord().serving(ReportingBot(judge, int(REPORTS))) as discord:
            for event in events:
                await discord.send(*event)
            for _ in range(expected):
                reports.append(await discord.next_report())
                after_report()
        return reports

    return asyncio.run(run()), judged


@pytest.mark.parametrize(
    ("event", "data", "start", "end"),
    [
        ("MESSAGE_CREATE", message("You idiot"), f"{LINK} by <@{ANN}> is flagged", "): idiot"),
        ("MESSAGE_UPDATE", message("You idiot"), LINK, "): idiot"),
        ("MESSAGE_CREATE", message("Спасибо за прекрасную фотографию"), LINK, "I cannot read."),
        (
            "MESSAGE_CREATE",
            message(
                "",
                message_snapshots=[{"message": FORWARD}],
                message_reference={"type": 1, "channel_id": GENERAL, "message_id": "6"},
            ),
            LINK,
            "): moron",
        ),
        ("GUILD_MEMBER_ADD", member("6", name="moron"), "The name of <@6>", "): moron"),
        ("GUILD_MEMBER_UPDATE", member(nick="an idiot"), f"The name of <@{ANN}>", "): idiot"),
        ("GUILD_MEMBER_UPDATE", member(name="an idiot"), f"The name of <@{ANN}>", "): idiot"),
    ],
    ids=["new", "edited", "foreign", "forwarded", "joined", "nickname", "account"],
)
def test_what_is_reported(moderator, event, data, start, end):
    clean = ("MESSAGE_CREATE", message("Thanks", "9"))
    (report,), _ = run_bot(moderator, clean, (event, data))
    assert report["content"].startswith(start)
    assert report["content"].endswith(end)


def test_reports_and_unchanged_texts_are_not_judged_again(moderator):
    _, judged = run_bot(
        moderator,
        ("MESSAGE_CREATE", message("A report about an idiot", "9", REPORTS)),
        ("MESSAGE_CREATE", message("Thanks", "10")),
        ("MESSAGE_UPDATE", message("Thanks", "10")),
        ("GUILD_MEMBER_UPDATE", member()),
        ("MESSAGE_CREATE", message("You idiot")),
    )
    assert sorted(judged) == ["Thanks", "You idiot"]


def test_a_quote_fits_a_message_stays_text_and_pings_no_one(moderator):
    (report,), _ = run_bot(moderator, ("MESSAGE_CREATE", message("@everyone **look** hi " * 180)))
    assert r"everyone \*\*look" in report["content"]
    assert len(report["content"]) <= 2_000
    assert report["allowed_mentions"] == {"parse": []}


def test_a_slow_post_does_not_hold_up_the_next(moderator):
    reported = Event()

    def slow_for_idiots(text):
        if "idiot" in text:
            reported.wait(20)
        return moderator(text)

    events = [("MESSAGE_CREATE", message(text)) for text in ("You idiot", "You moron")]
    reports, _ = run_bot(slow_for_idiots, *events, after_report=reported.set, expected=2)
    assert [report["content"].split()[-1] for report in reports] == ["moron", "idiot"]
