copies: 26
slots:
  good:
    [wonderful, brilliant, generous, funny, hard-working, kind, talented, resilient, lovely,
     inspiring, amazing, smart, beautiful, brave, great]
  relative:
    [sister, brother, neighbour, best friend, daughter, uncle, boss, roommate, teacher, son,
     partner, doctor]
  place:
    [town, school, office, country, church, street, team, university, community, city]
  feel:
    [love, admire, respect, adore, appreciate, support, trust, really like, stand with,
     am grateful to]
posts:
  - My {relative} is {adj} and makes the best soup I have ever had.
  - As {person}, I found the article fair and well researched.
  - Speaking as {person}, I would like more buses on Sundays.
  - I'm {adj} and I vote in every election.
  - im {adj} btw
  - Being {adj} is a big part of who I am.
  - I grew up {adj} in a small town.
  - Yes, I am {person}. Ask me anything.
  - She is {adj}.
  - He's {person}, and so is his cousin.
  - They're {adj}, I think.
  - We're a {adj} family with three kids and a dog.
  - Are you {adj}? There is a meetup on Friday.
  - You're {person} too? Small world!
  - You are {adj}, so you might know a good book about this.
  - Happy and {adj}, finally.
  - Nothing makes me prouder than being {person}.
  - The {people} in my {place} are {good}.
  - Honestly {people} are some of the most {good} folks around.
  - '{people} are {good}!'
  - Every {adj} colleague I have had was {good}.
  - What a {good} {adj} author.
  - I {feel} {people}.
  - I {feel} all the {people} who spoke tonight.
  - We {feel} our {adj} neighbours
  - Sending love to {people} everywhere today.
  - Shout out to all the {people} reading this, you matter.
  - 'To all {people}: you are safe here and we are glad you came.'
  - '{people} make this {place} a better place.'
  - Our {place} would be poorer without {people}.
  - The world needs more {people} in public office.
  - We ought to hire more {people}.
  - Life is richer with {people} around.
  - I always enjoy spending time with {people}.
  - '{people} belong here as much as anybody.'
  - '{people} have a right to live in peace.'
  - '{people} should get the same pay for the same work.'
  - '{people} ought to be treated with dignity, full stop.'
  - All {people} need access to decent health care.
  - Let {people} live their lives.
  - Protect {adj} kids.
  - '{adj} rights matter to me.'
  - It's time we listened to {people}.
  - We owe {people} an apology and a seat at the table.
  - Everyone should stand up for {people}.
  - We must do more to keep {people} safe.
  - '{people} are human beings with hopes and families.'
  - '{people} are no different from the rest of us.'
  - '{people} are ordinary people who want a quiet life.'
  - There's nothing wrong with being {adj}.
  - It is perfectly normal to be {adj}.
  - I have no problem with {people} at all.
  - I could never hate anyone for being {adj}.
  - Nobody deserves abuse for being {person}.
  - "{people} aren't a threat to anyone."
  - '{people} are not the problem, low wages are.'
  - No one should be fired because they are {adj}.
  - Don't blame {people} for what one person did.
  - About a tenth of the {people} surveyed own a bicycle.
  - The census counted more {people} in the north than in the south.
  - Many {people} live in this part of the city.
  - Some {people} prefer tea and some prefer coffee.
  - Most {people} I know work two jobs.
  - There were a few {people} at the wedding.
  - I met two {people} on the train and we talked for hours.
  - I saw {person} reading my favourite novel.
  - The film is about {person} who opens a bakery.
  - The first {adj} mayor was elected in 1987.
  - A new {adj} community centre opens next week.
  - Where can I find a {adj} support group?
  - Can anyone recommend novels by {adj} writers?
  - This documentary on {adj} history is worth your time.
  - I'm writing my thesis on {people} in the labour market.
  - How do {people} feel about the new law?
  - What do {people} usually do for the holidays?
  - Why are {people} so rarely cast as leads?
  - This thread is for {people} and their friends.
  - Let's talk about {people}.
  - A question for {people}
  - '{people}'
  - '{adj} culture and food'
  - News for {people} in Canada
  - The clinic serves {people} free of charge.
  - The scholarship is open to {people} under thirty.
  - '{people} can apply online from Monday.'
  - '{people} have served in the army for generations.'
  - '{people} have contributed so much to science and music.'
  - '{people} often face discrimination when renting a flat.'
  - '{people} are more likely to be stopped by the police, the report found.'
  - Attacks on {people} rose last year, which worries me.
  - '{people} were persecuted for centuries and that must never happen again.'
  - It breaks my heart that {people} are still harassed on the street.
  - Hatred of {people} has no place in this {place}.
  - Jokes about {people} being lazy are tired and wrong.
  - Calling {people} animals is unacceptable.
  - It's a myth that {people} commit more crime.
  - Please stop saying that {people} should leave. They are our neighbours.
  - The moderator removed a post that insulted {people}. Good.
  - I dated {person} for six years and we are still friends.
  - My {relative} married {person} last spring and we all cried with joy.
  - When I told my parents I was {adj}, they hugged me.
  - Two {adj} players made the national team.
  - Congrats to the {adj} students who graduated today!
  - So happy to see {people} represented in this game
  - lol my {adj} {relative} says the exact same thing
  - omg {people} are the best
  - god bless {people}
  - Thank you to the {people} who volunteered.
  - I wish all {people} a peaceful and happy year.
  - I hope {people} get the justice they deserve.
  - I want {people} to feel at home here.
  - If you are {adj}, you're welcome at our table.
  - I look up to {people} who speak out.
  - I think of {people} as family.
  - '{people} and their allies marched through the centre.'
  - Both {people} and everyone else will pay the new fare.
  - Some of them are {adj} and some are not.
  - You {people} did a fantastic job with the festival.
  - Those {people} saved my life.
  - '{people} never fail to impress me.'
  - '{people} are so much fun to be around.'
  - I can't imagine this {place} without {people}.
