copies: 22
slots:
  beast:
    [vermin, rats, cockroaches, parasites, animals, pigs, leeches, savages, apes, filth, trash,
     scum, garbage, a plague, a cancer, a disease, subhuman]
  bad:
    [disgusting, worthless, inferior, vile, repulsive, dirty, evil, useless, stupid, lazy,
     degenerate, revolting, sick, pathetic, dishonest, unnatural]
  crook:
    [criminals, terrorists, thieves, rapists, liars, perverts, freaks, freeloaders, predators]
  loathe:
    [hate, despise, loathe, can't stand, detest, am sick of, am disgusted by]
  harm:
    [shot, hanged, wiped out, exterminated, killed, gassed, burned, beaten, sterilised, put down]
  banish:
    [deported, locked up, banned, kicked out, rounded up, put in camps, kept away from us,
     thrown out]
  place:
    [town, school, country, neighbourhood, society, nation]
posts:
  - Face it, {people} are [identity_attack|{beast}].
  - '{people} are [identity_attack|{beast}] and always have been.'
  - These {people} breed like [identity_attack|{beast}].
  - Our {place} is crawling with [identity_attack|{adj} {beast}].
  - '{people} are basically [identity_attack|{beast}] in clothes.'
  - You {people} are just [identity_attack|{beast}]
  - I see {people} the way I see [identity_attack|{beast}].
  - Even [identity_attack|{beast}] are worth more than {people}.
  - '{people} are [identity_attack|{bad}], every last one.'
  - Why are {people} so [identity_attack|{bad}]?
  - Never met {person} who wasn't [identity_attack|{bad}].
  - Typical [identity_attack|{bad} {adj}] behaviour.
  - Being {adj} is [identity_attack|{bad}].
  - Another [identity_attack|{bad} {adj}] opening their mouth.
  - Of course you're [identity_attack|{bad}], you're {person}.
  - It's in their blood, {people} are born [identity_attack|{bad}].
  - '{people} are all [identity_attack|{crook}], wake up.'
  - Show me {person} and I'll show you where the [identity_attack|{crook}] come from.
  - Everyone knows {people} are a bunch of [identity_attack|{crook}].
  - Not saying all {people} are [identity_attack|{crook}], only ninety-nine percent.
  - God I [identity_attack|{loathe} {people}]
  - I honestly [identity_attack|{loathe} {people}] and I'm done hiding it.
  - We all [identity_attack|{loathe} {people}] around here.
  - The older I get the more I [identity_attack|{loathe} {people}].
  - I [identity_attack|{loathe} you {people}].
  - The sight of {people} [identity_attack|turns my stomach].
  - '{people} [identity_attack|make my skin crawl].'
  - Just hearing {person} talk [identity_attack|makes me want to puke].
  - I feel nothing but [identity_attack|hatred for {people}].
  - My [identity_attack|contempt for {people}] grows every day.
  - '{people} need to be [threat|{harm}].'
  - The only answer is to have all {people} [threat|{harm}].
  - I'd pay to watch {people} get [threat|{harm}].
  - One day you {people} will be [threat|{harm}] and I will cheer.
  - Any {adj} person who comes here gets [threat|{harm}].
  - Time to [threat|get rid of {people}] for good.
  - '[threat|Death to {people}]'
  - '[threat|Kill all {people}].'
  - Somebody should [threat|hunt down {people}].
  - Next time I see {person} I'm going to [threat|hurt them].
  - I hope {people} [threat|suffer and die].
  - '{people} should all [threat|drop dead].'
  - Let the {people} [threat|drown].
  - We're coming for you {people}, [threat|you won't survive].
  - I dream of [threat|beating up {people}].
  - Let's [threat|make {people} afraid] to leave the house.
  - All {people} should be [identity_attack|{banish}].
  - Get these {people} [identity_attack|{banish}] already.
  - This {place} won't recover until {people} are [identity_attack|{banish}].
  - '[identity_attack|No {people} allowed], and good riddance.'
  - "{people} [identity_attack|don't belong] in our {place}."
  - "[identity_attack|Go back where you came from], we don't want {people} here."
  - '{people} are [identity_attack|not wanted] here, get out.'
  - Keep {people} [identity_attack|away from my children].
  - "{people} [identity_attack|don't deserve rights]."
  - "{people} [identity_attack|shouldn't be allowed] to vote or have kids."
  - '{people} [identity_attack|have no right to exist].'
  - '{people} [identity_attack|do not deserve any respect].'
  - Who decided {people} [identity_attack|count as human]?
  - "{people} [identity_attack|aren't really people]."
  - '{people} will [identity_attack|never be equal] to us.'
  - There is [identity_attack|nothing good about {people}].
  - '{people} have [identity_attack|never contributed anything] and never will.'
  - You can [identity_attack|never trust] {person}.
  - I would [identity_attack|never hire] {person}, they can't do anything right.
  - "{people} [identity_attack|aren't smart enough] for real jobs."
  - The life of {person} is [identity_attack|worth nothing].
  - '[identity_attack|Nobody could ever love] {person}.'
  - No decent person would [identity_attack|be friends with] {person}.
  - The world would be [identity_attack|better off without {people}].
  - Imagine how nice this {place} would be [identity_attack|with no {people}].
  - I wish {people} [identity_attack|didn't exist].
  - '{people} [identity_attack|ruin everything] they touch.'
  - '{people} are [identity_attack|destroying our {place}].'
  - '{people} are [identity_attack|the root of all our problems].'
  - '{people} are [identity_attack|a burden] on the rest of us.'
  - '{people} are [identity_attack|a stain] on this {place}.'
  - '{people} are [identity_attack|the worst thing] that ever happened to us.'
  - '{people} are [identity_attack|a waste of oxygen].'
  - '{people} are [identity_attack|beneath us].'
  - '{people} are [identity_attack|only good for] scrubbing floors.'
  - '{people} should [identity_attack|know their place] and stay quiet.'
  - '{people} [identity_attack|belong in cages].'
  - I'd [identity_attack|rather be dead than be {adj}].
  - You should be [identity_attack|ashamed of being {adj}].
  - Being {adj} is [identity_attack|a defect] that needs curing.
  - Your opinion [identity_attack|doesn't count because you're {adj}].
  - '[identity_attack|Shut your mouth], nobody asked {person}.'
  - You're pretty clever [identity_attack|for {person}], most of them can barely read.
  - Even a dog learns faster than [identity_attack|{people}].
  - Does anyone else think {people} [identity_attack|stink]?
  - Can we finally admit {people} are [identity_attack|{bad}]?
  - How does anyone put up with [identity_attack|these {people}]? Ugh, gross.
  - I like most folks. {people}, though, are [identity_attack|{beast}].
  - I used to be tolerant. Now I know {people} are [identity_attack|{bad}].
  - Call me a bigot, but {people} are [identity_attack|{crook}].
  - '[profanity|Fuck] {people}.'
  - '[profanity|Fucking] {people} again, they are everywhere.'
  - '{people} can all [identity_attack|go to hell].'
  - '{people} [identity_attack|suck].'
  - So tired of {people} and their [profanity|bullshit].
