copies: 5
slots:
  noun:
    [dolt, dunce, nitwit, lowlife, degenerate, muppet, hypocrite, liar, lunatic, psycho, bimbo,
     slob, maggot, weasel, rat, donkey, cow, troll, snowflake, libtard, incel, shithead, asshat,
     arsehole, dimwit, simpleton, bozo, ignoramus, airhead, disgrace]
  bad:
    [clueless, spineless, gutless, hideous, repulsive, delusional, deranged, incompetent,
     ignorant, despicable, insufferable, senile, evil, dense, filthy]
  swear:
    [fucking, goddamn, bloody, damn, shitty, fuckin]
  curse:
    [Fuck, Shit, Goddammit, Bullshit, Fuck this, Holy shit, Fucking hell, Crap]
posts:
  - You're a [insult|{noun}].
  - Sit down, [insult|{noun}].
  - ok [insult|{noun}] whatever you say
  - Imagine being such a [insult|{noun}]
  - This [insult|{noun}] has no idea what he's talking about.
  - She is a [insult|{bad} {noun}] and should resign.
  - WAKE UP PEOPLE he is a [insult|{noun}]
  - Get lost, you [insult|{bad} {noun}].
  - You're [insult|{bad}].
  - Their voters are [insult|{bad}] sheep.
  - What a bunch of [insult|{bad}] crooks.
  - Your face [insult|makes me vomit].
  - Did your mother [insult|drop you on your head]?
  - You have [insult|two brain cells] and both are losing.
  - You're [insult|too thick] to understand.
  - You are a [insult|failure] and everyone laughs at you.
  - You're a [insult|sorry excuse for a human].
  - No wonder you have [insult|no friends].
  - '[insult|Shut up], nobody cares what you think.'
  - '[insult|Go to hell].'
  - '[insult|Screw you] and your whole team.'
  - '[profanity|{curse}], I missed the train.'
  - '[profanity|{curse}].'
  - '[profanity|{curse}]! Why is it so slow?'
  - Where are my [profanity|{swear}] keys?
  - The [profanity|{swear}] server is down again.
  - That was a [profanity|{swear}] mess.
  - Are you [profanity|fucking] kidding me?
  - This game is [profanity|shit].
  - Who the [profanity|fuck] asked?
  - What a load of [profanity|bollocks].
  - I'm so [profanity|pissed] off.
  - They [profanity|fucked] it up again.
  - Cut the [profanity|crap].
  - '[profanity|wtf] is this'
  - That's a pain in the [profanity|ass].
  - Suck my [profanity|dick].
