"""The review page: one offline file in which a moderator decides a scan's posts."""
