copies: 1
posts:
  - I swear I will [threat|put you in the ground].
  - Come near me again and I'll [threat|cut you].
  - I hope a truck [threat|hits you].
  - You should [threat|hang yourself].
  - Keep talking and you'll [threat|lose your teeth].
  - I'll [threat|kill] your whole family.
  - Learn to drive, [insult|numbskull].
  - You're a [insult|disgrace] and a [insult|fraud].
  - The writer is an [insult|ignorant buffoon].
  - Go back to your cave, [insult|knuckle dragger].
  - You are human [insult|garbage].
  - lmao what a [insult|dumb] take from a [insult|dumb] guy
  - This whole thread is [profanity|fucked].
  - Who wrote this [profanity|shit]?
  - Shut the [profanity|fuck] up.
  - You [insult|spineless worm].
