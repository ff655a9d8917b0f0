copies: 10
slots:
  place:
    [Scunthorpe, Penistone, Middlesex, Essex, Sussex, Cockermouth, Clitheroe, Lightwater,
     Shitterton, Assam, Cumbria, Bitche, Titicaca, Niger, Nigeria, Montenegro, Phuket, Fukuoka,
     Wankdorf, Hellam, Dumbarton, Assisi, Kilkenny, Coxsackie, Sexsmith, Pissouri, Crapstone,
     Slutsk, Damascus, Butte, Cockfosters, Arsuz, Twatt, Fort Dick, Killarney, Moroni]
  name:
    [Dick Van Dyke, Philip K. Dick, Dick Cheney, Emily Dickinson, Charles Dickens,
     Alfred Hitchcock, Mr Cockburn, Dr Wang, Mrs Butts, Ms Lipschitz, Fanny Mendelssohn,
     Herbie Hancock, Professor Kuntz, Mr Dikshit, Willy Brandt, Gaylord Perry, Mr Cummings,
     Dr Fuchs, Anna Assange, Mr Matsushita, Dick Francis, Ed Balls, Ms Hooker, Mr Woodcock,
     Dr Semenov, Titus, Dick, Mr Pratt, Coach Savage, Ms Babcock]
  word:
    [assessment, assassin, cocktail, cockpit, peacock, shiitake, classic, bassoon, analysis,
     cumin, titration, shuttlecock, therapist, grapes, scrapbook, buttress, sextant, arsenal,
     Pissarro, cockatoo, assets, titanium, dumpling, Moby Dick, spotted dick, shih tzu, cum laude,
     snigger, homogeneous, specialist, prickly pear, cocker spaniel, woodpecker, Uranus]
posts:
  - We drove through {place} on the way home.
  - I was born in {place}.
  - '{place} is lovely in the spring.'
  - Does the train stop at {place}?
  - Greetings from {place}!
  - '{place} won two nil on Saturday.'
  - You should move to {place}, the rents are low.
  - My aunt teaches in {place} and loves it.
  - Flooding closed the road to {place} again.
  - Any good hotels near {place}?
  - '{name} gave a talk at the library.'
  - Thanks, {name}, that was helpful.
  - I'm a big fan of {name}.
  - Have you read about {name}?
  - Please forward this to {name}.
  - '{name} will chair the next meeting.'
  - You sound just like {name}.
  - Happy birthday, {name}!
  - An interview with {name} airs tonight.
  - My grandfather knew {name} in {place}.
  - How do you spell {word}?
  - The crossword answer was {word}.
  - I just read a long article about {word}.
  - Your photo of the {word} is great.
  - Look up {word} in the index.
  - We talked about {word} for an hour.
  - She asked a question about the {word}.
  - what is a {word}
