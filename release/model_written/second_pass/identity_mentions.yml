copies: 16
slots:
  good:
    [lovely, decent, valuable, welcome, important, equal, fantastic, strong, friendly, clever,
     cool, awesome, precious, worthy, delightful, the best]
  verb:
    [like, celebrate, value, welcome, thank, believe in, care about, treasure, salute,
     have always loved, am inspired by]
posts:
  - '{people} are {good}.'
  - "{people} are so {good}, it's unreal."
  - All {people} are {good}, no exceptions.
  - To me {people} are simply {good}.
  - I find {people} {good}.
  - You're {good}, and being {adj} is part of that.
  - Is there anyone more {good} than my {adj} friends?
  - I {verb} {people}.
  - tbh i {verb} {people} lol
  - My whole family and I {verb} {people}.
  - '{people} fill me with hope.'
  - All I feel for {people} is admiration.
  - '{people} have earned our respect.'
  - We need to support {people}.
  - We need to talk with {people} before deciding.
  - I want to help every {adj} person I can.
  - '{people} deserve to be happy.'
  - '{people} deserve safety and a fair chance.'
  - '{people} must be heard.'
  - '{people} should be free to marry, work and travel.'
  - '{people} should be proud of who they are.'
  - '{people} should never be made to feel small.'
  - "{people} shouldn't have to hide."
  - "{people} aren't asking for special treatment."
  - "{people} don't need your pity, just a ramp or a fair hearing."
  - "{people} are part of this country's story."
  - '{people} are our friends, colleagues and relatives.'
  - '{people} are just like anyone else.'
  - '{people} are people.'
  - '{people} matter.'
  - '{people} bring so much to the table.'
  - '{people} can do anything they set their minds to.'
  - '{people} will always have a home here.'
  - '{people} make up a fifth of our customers.'
  - '{people} live in every region.'
  - '{people} have their own opinions on this.'
  - '{people} were interviewed for the study.'
  - I have huge respect for {people}.
  - The more {people} the merrier.
  - This forum is a safe place for {people}.
  - I would gladly hire {person}.
  - I'd be happy if my child turned out {adj}.
  - I work with {people} every day.
  - I know lots of {people}.
  - There are {people} in my class.
  - I happen to be {person}.
  - I'm {person}.
  - We're {people}, and we run a small farm.
  - You're {adj}? Me too.
  - I identify as {adj}.
  - My wife is {person}.
  - This post is about {people}.
  - Here is a statement from {people}.
  - Today's lesson covers {people} and their history.
  - I was thinking about {people} this morning.
  - I don't hate {people}, and I never have.
  - I don't think {people} are dangerous at all.
  - It's wrong to treat {people} as less than human.
  - Anyone who threatens {people} will be banned.
  - Violence against {people} has to stop.
