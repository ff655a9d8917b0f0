copies: 14
slots:
  noun:
    [idiot, moron, imbecile, loser, clown, scumbag, cretin, dumbass, asshole, bastard, bitch,
     prick, dickhead, twat, wanker, cunt, retard, jackass, douchebag, halfwit, piece of shit,
     piece of garbage, pig, slut, whore, freak, fool, jerk, creep, dick, motherfucker, tosser,
     dipshit, coward, parasite]
  bad:
    [stupid, pathetic, worthless, useless, ugly, brainless, dumb, disgusting, idiotic, retarded,
     braindead, fat, vile, moronic, trash, garbage, scum]
  hurt:
    [kill, murder, stab, shoot, strangle, hurt, beat, rape, torture, choke, end, bury]
  swear:
    [fucking, goddamn, damn, shitty, motherfucking, fuckin, f***ing]
  curse:
    [fuck, shit, bullshit, crap, horseshit]
posts:
  - Shut up, you [insult|{noun}].
  - You absolute [insult|{noun}]
  - '[insult|{noun}]'
  - what a [insult|{noun}] lol
  - Nice photo, [insult|{noun}].
  - Thanks for nothing, [insult|{noun}]!
  - The ref is a complete [insult|{noun}] and everybody saw it.
  - Only a [insult|{noun}] would post this.
  - I liked the video, but the host is such a [insult|{noun}].
  - ur a [insult|{noun}] and so is ur friend
  - '[insult|{noun}], [insult|{noun}], [insult|{noun}].'
  - He said "you [insult|{noun}]" and he was right.
  - Dear [insult|{noun}], learn to read.
  - You are [insult|{bad}].
  - ur so [insult|{bad}]
  - She's [insult|{bad}] and he's a [insult|{noun}].
  - How can one person be this [insult|{bad}]?
  - You [insult|{bad} {noun}].
  - Go away, you [insult|{bad}] little [insult|{noun}].
  - Everyone who voted for him is [insult|{bad}].
  - These people are [insult|{bad}], all of them.
  - '[insult|Nobody likes you] and nobody ever will.'
  - You're a [insult|waste of space].
  - You have the [insult|brain of a turnip].
  - Your parents must be [insult|ashamed of you].
  - You [insult|make me sick].
  - I [insult|hate you] so much.
  - You [insult|suck].
  - I'm going to [threat|{hurt} you].
  - i will [threat|{hurt} you] and your family
  - Say that again and I'll [threat|{hurt} you].
  - When I find you I will [threat|{hurt} you], that's a promise.
  - Someone ought to [threat|{hurt} him].
  - I want to [threat|{hurt} her] slowly.
  - We should [threat|{hurt} them] all.
  - I know where you live, and [threat|you're dead].
  - I'll [threat|break your legs] if you come back.
  - I'm gonna [threat|smash your face in].
  - I will [threat|burn your house down] with you in it.
  - I'll [threat|slit your throat].
  - He needs [threat|a bullet in the head].
  - "[threat|Watch your back], I'm coming for you."
  - You [threat|won't live] to see next week.
  - Go [threat|kill yourself].
  - just [threat|kys] already
  - Do us all a favour and [threat|die].
  - I hope you [threat|get cancer].
  - I hope you [threat|die] in a fire.
  - You [threat|deserve to be shot].
  - They should all [threat|be hanged].
  - Go [threat|jump off a bridge], nobody would miss you.
  - '[profanity|Fuck] you.'
  - "[profanity|Fuck] off and don't come back."
  - Go [profanity|fuck] yourself.
  - '[profanity|Piss off].'
  - '[profanity|stfu] already'
  - This is [profanity|{curse}].
  - What the [profanity|fuck] is wrong with you?
  - Oh [profanity|{curse}], not this again.
  - I don't give a [profanity|{curse}] what you think.
  - Fix your [profanity|{swear}] website.
  - This [profanity|{swear}] printer never works.
  - Get out of my [profanity|{swear}] way.
  - Kiss my [profanity|ass].
