"""A Discord bot that reports toxic messages and nicknames in a channel for moderators.

DISCORD_TOKEN=... python examples/discord_bot.py CHANNEL_ID
"""

import asyncio
import os
import sys

import discord

from detox_spacy import Moderator

# Discord takes 2,000 characters in a message, and escaping may double the quote.
QUOTED_CHARACTERS = 800


class ReportingBot(discord.Client):
    def __init__(self, moderator: Moderator, channel_id: int) -> None:
        intents = discord.Intents.default()
        intents.message_content = intents.members = True
        # A quoted @everyone must ping no one.
        super().__init__(intents=intents, allowed_mentions=discord.AllowedMentions.none())
        self.moderator = moderator
        self.reports = self.get_partial_messageable(channel_id)

    async def check(self, text: str, what: str) -> None:
        # On the event loop, the model would hold up every other event.
        result = await asyncio.to_thread(self.moderator, text)
        if result["toxic"] is None:
            await self.reports.send(f"{what} is in a language that I cannot read.")
        elif result["toxic"]:
            words = " … ".join(span["text"] for span in result["spans"])[:QUOTED_CHARACTERS]
            quote = discord.utils.escape_markdown(" ".join(words.split()), ignore_links=False)
            report = f"{what} is flagged ({', '.join(result['reasons'])}): {quote}"
            await self.reports.send(report, suppress_embeds=True)

    async def check_name(self, member: discord.Member) -> None:
        await self.check(member.display_name, f"The name of {member.mention}")

    async def on_message(self, message: discord.Message) -> None:
        if message.guild and message.channel.id != self.reports.id:
            texts = [message.content, *(forward.content for forward in message.message_snapshots)]
            await self.check("\n".join(texts), f"{message.jump_url} by {message.author.mention}")

    async def on_raw_message_edit(self, edit: discord.RawMessageUpdateEvent) -> None:
        """`on_message_edit` would miss older messages. A link's preview comes as an edit too."""
        if not edit.cached_message or edit.cached_message.content != edit.message.content:
            await self.on_message(edit.message)

    async def on_member_join(self, member: discord.Member) -> None:
        await self.check_name(member)

    async def on_member_update(self, before: discord.Member, after: discord.Member) -> None:
        if before.nick != after.nick:
            await self.check_name(after)

    async def on_user_update(self, before: discord.User, after: discord.User) -> None:
        """A member with no nickname shows the account's name."""
        if before.display_name != after.display_name:
            await self.check(after.display_name, f"The name of {after.mention}")


if __name__ == "__main__":
    ReportingBot(Moderator(), int(sys.argv[1])).run(os.environ["DISCORD_TOKEN"])
