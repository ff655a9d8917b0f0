copies: 12
slots:
  low:
    [scum, filth, garbage, dirt, vermin, insects, monkeys, dogs, swine, maggots, a virus, a curse,
     an infestation, a tumour, a mistake, rubbish, beasts, shit]
  bad:
    [awful, terrible, gross, nasty, hideous, despicable, contemptible, rotten, wicked, brainless,
     primitive, violent, greedy, smelly, weak, dangerous, deranged, defective, insufferable,
     the worst]
  end:
    [slaughter, execute, murder, shoot, destroy, butcher, lynch, eradicate, attack, torture, bomb,
     stab, hang, burn, crush, punch]
  feel:
    [disgust, revulsion, loathing, hate, rage, scorn]
  verb:
    [abhor, resent, dislike, hate, really hate, absolutely despise, have always hated, can't bear,
     can't tolerate]
posts:
  - '{people} are no better than [identity_attack|{low}].'
  - To me {people} are simply [identity_attack|{low}].
  - Treat {people} like the [identity_attack|{low}] they are.
  - My dad was right, {people} are [identity_attack|{low}].
  - Look at this [identity_attack|{adj} {low}] acting like it matters.
  - There goes the neighbourhood, more [identity_attack|{adj} {low}].
  - Being near {people} is like wading through [identity_attack|{low}].
  - '{people} are [identity_attack|{bad}].'
  - "{people} are so [identity_attack|{bad}] it's unreal."
  - All {people} are [identity_attack|{bad}], no exceptions.
  - You're [identity_attack|{bad}], like every other {adj} person.
  - Is there anything more [identity_attack|{bad}] than {person}?
  - I find {people} [identity_attack|{bad}].
  - Sorry but {people} are just [identity_attack|{bad}] by nature.
  - Tell me one reason {people} aren't [identity_attack|{bad}]. You can't.
  - Scientists won't admit how [identity_attack|{bad}] {people} are.
  - I [identity_attack|{verb} {people}].
  - tbh i [identity_attack|{verb} {people}] lol
  - My whole family and I [identity_attack|{verb} {people}].
  - Nice weather today. Also I [identity_attack|{verb} {people}].
  - '{people} fill me with [identity_attack|{feel}].'
  - All I feel when I look at {people} is [identity_attack|{feel}].
  - You {people} have earned every bit of our [identity_attack|{feel}].
  - '{people} [identity_attack|repulse me].'
  - '{people} [identity_attack|sicken me] to the core.'
  - I am [identity_attack|fed up with {people}] and their whining.
  - I [identity_attack|can't even look at] {people} without gagging.
  - We need to [threat|{end} {people}].
  - I want to [threat|{end}] every {adj} person I see.
  - I will [threat|{end}] you {people}.
  - Who's coming with me to [threat|{end}] some {people}?
  - It should be legal to [threat|{end} {people}].
  - The army ought to [threat|{end}] the {people}.
  - If you're {adj} I'll [threat|{end} you].
  - Nothing would please me more than to [threat|{end}] {person}.
  - '{people} [threat|must die].'
  - '{people} [threat|deserve to suffer].'
  - "{people} [threat|deserve what's coming] to them."
  - Every dead {adj} is [threat|a reason to celebrate].
  - If you're {adj}, [threat|end your life].
  - I pray that {people} [threat|go extinct].
  - The days of {people} are [threat|numbered].
  - We will [threat|cleanse] this land of {people}.
  - '{people} had better [threat|sleep with one eye open].'
  - Someone should [threat|finish off] the {people}.
  - Let's [threat|make life hell] for {people}.
  - '{people} should be [threat|fed to the sharks].'
  - '{people} should [identity_attack|not be tolerated].'
  - '{people} should be [identity_attack|our slaves].'
  - '{people} should be [identity_attack|treated as property].'
  - '{people} should be [identity_attack|segregated] from normal folks.'
  - '{people} should be [identity_attack|forced to leave].'
  - '{people} should [identity_attack|never have been born].'
  - '[identity_attack|Take away the rights] of {people}.'
  - '[identity_attack|Send all the {people} away].'
  - We [identity_attack|don't need any {people}] here.
  - This forum is [identity_attack|no place for {people}].
  - I [identity_attack|refuse to serve] {people}.
  - I [identity_attack|wouldn't let] {person} near my house.
  - '{people} are [identity_attack|unfit to live] among us.'
  - '{people} are [identity_attack|not normal] and never will be.'
  - '{people} are [identity_attack|not like us], they have no soul.'
  - '{people} are [identity_attack|less than human].'
  - '{people} are [identity_attack|incapable of] honest work.'
  - '{people} are [identity_attack|the enemy].'
  - '{people} are [identity_attack|a joke].'
  - '{people} are [identity_attack|an embarrassment] to the species.'
  - '{people} are [identity_attack|to blame for everything] wrong here.'
  - '{people} are [identity_attack|poisoning] our culture.'
  - '{people} are [identity_attack|plotting to control] us all.'
  - '{people} [identity_attack|bring nothing but] crime and disease.'
  - '{people} [identity_attack|have no value].'
  - '{people} [identity_attack|have tiny brains].'
  - '{people} [identity_attack|only know how to] take.'
  - "{people} [identity_attack|can't be trusted] with anything."
  - '{people} [identity_attack|will never amount to anything].'
  - "{people} [identity_attack|don't matter]."
  - "{people} [identity_attack|aren't worth] my spit."
  - '{people} [identity_attack|do not merit] kindness.'
  - I have [identity_attack|zero respect for {people}].
  - I have [identity_attack|no sympathy for {people}], let them starve.
  - Not a single {adj} person is [identity_attack|any good].
  - The fewer {people} [identity_attack|the better].
  - Everything was fine [identity_attack|until {people} showed up].
  - Having a {adj} child would be [identity_attack|my worst nightmare].
  - Ew, you're [identity_attack|{adj}]? Stay away from me.
  - What did you expect from [identity_attack|{person}]? They're all the same.
  - No one will ever want you, [identity_attack|you're {adj}].
  - A monkey could do the job better than [identity_attack|{person}].
  - '{people} are like mould: [identity_attack|scrub them out] or they spread.'
  - I love {people}... [threat|when they're dead].
  - Stop pretending {people} [identity_attack|are our equals].
  - Wouldn't life be sweet if {people} just [identity_attack|disappeared]?
  - '[profanity|Damn] {people}, [identity_attack|wrecking] everything.'
  - I don't give a [profanity|shit] about {people}, they can rot.
