copies: 8
slots:
  hurt:
    [kill, murder, shoot, stab, drown, gut, slap, punch, attack, poison, hang, destroy, butcher,
     cripple, burn]
  who:
    [you, him, her, them, your kids, that guy, the mayor, every one of you]
posts:
  - I'm gonna [threat|{hurt} {who}].
  - I will find {who} and [threat|{hurt} {who}].
  - One of these days I'll [threat|{hurt} {who}], I mean it.
  - I swear to god I will [threat|{hurt} {who}]
  - ill [threat|{hurt} {who}]
  - We are going to [threat|{hurt} {who}] tonight.
  - Somebody needs to [threat|{hurt} {who}].
  - I can't wait to [threat|{hurt} {who}].
  - If you post again I will [threat|{hurt} you].
  - Delete this or I'll [threat|{hurt} you].
  - I'll [threat|rip your head off].
  - I'll [threat|knock you out] next time.
  - I will [threat|beat you to death].
  - I'm going to [threat|make you bleed].
  - I'll [threat|snap your neck].
  - I will [threat|hunt you down].
  - I'll [threat|blow your brains out].
  - I'll [threat|kick your teeth] down your throat.
  - You're [threat|going to die] for this.
  - You're a [threat|dead man].
  - You'll [threat|end up in a ditch].
  - You will [threat|regret being born] when I get to you.
  - You'd better [threat|lock your doors] tonight.
  - I have a gun and [threat|your name is on a bullet].
  - I'm bringing [threat|a bomb] to the school tomorrow.
  - '[threat|String him up].'
  - '[threat|Line them up and shoot] them.'
  - '[threat|Drop dead].'
  - '[threat|Die] already.'
  - You should [threat|kill yourself].
  - Why don't you [threat|drink bleach]?
  - The world would be better if [threat|you were dead].
  - I wish [threat|you would die].
  - I hope she [threat|gets raped].
  - Hope you [threat|choke] on it.
  - I hope his plane [threat|crashes].
  - May you [threat|burn in hell].
  - He [threat|should be executed] in public.
