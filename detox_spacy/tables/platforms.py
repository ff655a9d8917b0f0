"""Each platform's exports: where the records are, which fields hold text, and the posts' details.

A path has dots between its keys, passes through lists, and has `**` for any number of keys. Of
paths with `|` between them, the first that has a value counts.
A shape lists the paths that an object must have. `type=Note|Question` also limits the value.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Platform(NamedTuple):
    name: str
    # The shapes of a record, wherever it is.
    records: tuple[str, ...]
    # The shapes of what surrounds records, each with the key that holds them, if one does directly.
    # Its own text, such as a channel's topic, is nobody's post.
    wrappers: Mapping[str, str]
    # What a reader sees of a record. The first path is its main text.
    text: tuple[str, ...]
    # Fields that only repeat that text, or another record's, or that describe a user.
    skip: tuple[str, ...] = ()
    # A detail is a path in the record. In a link, each path is in braces, and may be a wrapper's.
    id: str = "id"
    author: str = ""
    time: str = ""
    link: str = ""


def _under(key: str, *paths: str) -> tuple[str, ...]:
    return tuple(f"{key}.{path}" for path in paths)


_DISCORD_TEXT = (
    "content",
    *_under("embeds", "title", "description", "author.name", "fields.name", "fields.value"),
    "embeds.footer.text",
    *_under("components.**", "content", "label"),
    "attachments.description",
)

PLATFORMS = (
    # DiscordChatExporter's JsonMessageWriter.cs, and the message object of Discord's API.
    Platform(
        "Discord",
        records=("content author timestamp embeds",),
        wrappers={"guild channel messages": "messages"},
        text=(
            *_DISCORD_TEXT,
            *_under("poll", "question", "answers.**.text"),
            *_under("forwardedMessage", *_DISCORD_TEXT),
            *_under("message_snapshots.message", *_DISCORD_TEXT),
        ),
        skip=("author", "mentions", "reactions", "referenced_message"),
        author="author.name|author.username",
        time="timestamp",
        link="https://discord.com/channels/{guild.id}/{channel.id}/{id}",
    ),
    # Message.java and message-attachments.ts in Slack's own SDKs.
    Platform(
        "Slack",
        records=("type=message ts", "ts user text"),
        wrappers={},
        text=(
            "text",
            "blocks.**.text",
            *_under("attachments", "pretext", "title", "text", "fields.title", "fields.value"),
            *_under("attachments", "footer", "**.text", "fallback"),
            *_under("files", "title", "preview", "initial_comment.comment"),
            *_under("file", "title", "preview", "initial_comment.comment"),
            "comment.comment",
        ),
        skip=("root", "user_profile", "bot_profile", "reactions"),
        id="client_msg_id|ts",
        author="user_profile.real_name|username|user|bot_id",
        time="ts",
    ),
    # Telegram Desktop's export_output_json.cpp, for one chat or the account.
    Platform(
        "Telegram",
        records=(
            "id date text_entities",
            "id date date_unixtime type=message|service",
            "id date from text type=message",
        ),
        wrappers={
            "id messages type=(private|public)_(group|supergroup|channel)": "messages",
            "id messages type=(personal|bot)_chat|saved_messages|replies": "messages",
            "about chats": "",
            "about left_chats": "",
            "about personal_information": "",
        },
        text=(
            "text",
            "rich_message.**.text",
            *_under("poll", "question", "answers.text"),
            *_under("todo_list", "title", "answers.text"),
            *("items.text", "option", "new_title", "gift_text", "place_name", "address"),
            *("game_title", "game_description", "inline_bot_buttons.text"),
        ),
        skip=("text_entities", "reactions"),
        author="from|actor",
        time="date",
    ),
    # The files of X's archive, as the programs that import them read them, and its API's tweets.
    Platform(
        "X",
        records=(
            *("id_str full_text", "id_str text", "id text edit_history_tweet_ids"),
            *("noteTweetId", "tweetId fullText", "senderId text createdAt mediaUrls"),
        ),
        wrappers={
            "tweet.full_text": "tweet",
            "like.tweetId": "like",
            "dmConversation": "",
            "includes meta.newest_id": "",
        },
        text=(
            "extended_tweet.full_text|note_tweet.text|full_text|fullText|text|core.text"
            "|noteTweetResults.text",
            "extended_entities.media.ext_alt_text",
        ),
        skip=("entities", "user"),
        id="id_str|id|tweetId|noteTweetId",
        author="user.screen_name|author_id|senderId",
        time="created_at|createdAt",
        link="https://x.com/i/web/status/{id_str|tweetId|edit_history_tweet_ids}",
    ),
    # TwitchDownloader's ChatRoot.cs.
    Platform(
        "Twitch",
        records=("commenter message.body",),
        wrappers={"streamer comments": "comments"},
        text=("message.body|message.fragments",),
        skip=("commenter",),
        id="_id",
        author="commenter.display_name|commenter.name",
        time="created_at",
        link="https://www.twitch.tv/videos/{content_id}?t={content_offset_seconds}s",
    ),
    # The discovery document of YouTube's Data API: comments, their threads, and live chat.
    Platform(
        "YouTube",
        records=(
            "snippet.textOriginal",
            "snippet.textDisplay",
            "snippet.displayMessage",
            "snippet kind=youtube#(comment|liveChatMessage)",
        ),
        wrappers={"snippet.topLevelComment": "", "kind=youtube#.*ListResponse": ""},
        text=(
            "snippet.textOriginal|snippet.textDisplay|snippet.displayMessage",
            *_under("snippet.**", "messageText", "userComment", "questionText", "optionText"),
        ),
        author="snippet.authorDisplayName|authorDetails.displayName",
        time="snippet.publishedAt",
        link="https://www.youtube.com/watch?v={snippet.videoId}&lc={id}",
    ),
    # The info.json of yt-dlp, as its extractor/common.py describes it.
    Platform(
        "yt-dlp",
        records=("id text parent author_id",),
        wrappers={"extractor webpage_url": "comments"},
        text=("text|html",),
        author="author",
        time="timestamp",
        link="{webpage_url}",
    ),
    # Reddit's jsontemplates.py. The dumps have the same records, without their wrappers.
    Platform(
        "Reddit",
        records=("body subreddit", "body link_id", "title selftext"),
        wrappers={"data kind=t[134]": "data", "data kind=Listing|more": ""},
        text=(
            *("body", "title", "selftext", "poll_data.options.text", "gallery_data.items.caption"),
            *_under("crosspost_parent_list", "title", "selftext"),
        ),
        skip=("media_embed", "secure_media_embed", "all_awardings"),
        author="author",
        time="created_utc",
        link="https://www.reddit.com{permalink}",
    ),
    # Mastodon's note_serializer.rb for an archive's outbox, and status_serializer.rb for its API.
    Platform(
        "Mastodon",
        records=(
            "content attributedTo",
            "content summary type=Note|Question",
            "content spoiler_text",
        ),
        wrappers={
            "object type=Create|Update": "object",
            "object type=Announce": "",
            "orderedItems": "",
        },
        text=(
            "content|contentMap",
            *("summary", "spoiler_text", "oneOf.name", "anyOf.name", "poll.options.title"),
            *("attachment.name", "media_attachments.description"),
        ),
        skip=("account", "card", "pleroma", "source"),
        author="attributedTo|account.acct",
        time="published|created_at",
        link="{url}",
    ),
    # WordPress's class-wp-rest-comments-controller.php.
    Platform(
        "WordPress",
        records=("content.rendered", "content.raw author_name"),
        wrappers={},
        text=("content.rendered|content.raw", "title"),
        skip=(*_under("_embedded", "author", "up", "in-reply-to"), "_links", "meta"),
        author="author_name",
        time="date",
        link="{link}",
    ),
)
