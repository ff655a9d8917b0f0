copies: 4
slots:
  cheer:
    [lol, haha, omg, '!!!', fr, no cap, <3, ':D']
posts:
  - LETS GOOOO what a goal {cheer}
  - this song slaps {cheer}
  - she ate and left no crumbs {cheer}
  - the way I screamed when I saw this {cheer}
  - im dead, this is too funny {cheer}
  - crying rn, so beautiful
  - this is insanely good {cheer}
  - what a monster of a performance
  - bro is cracked at this game
  - that boss fight was brutal but fair
  - gg everyone, close match
  - the nerf was too harsh imo
  - can't wait for season two {cheer}
  - who's cutting onions in here
  - you dropped this, king
  - happy bday bestie {cheer}
  - my cat is such a little menace {cheer}
  - why does nobody talk about this
  - sorry for the bad english
  - I respectfully disagree with the governor on this.
  - Vote on Tuesday, whichever side you're on.
  - The bill would cost more than it saves.
  - I don't trust that poll.
  - Prices are out of control and wages aren't keeping up.
  - The referee got that call wrong.
  - Praying for everyone affected.
  - God is good, all the time.
  - Thank you for your service.
  - Wear a mask if you're ill, please.
  - Not my taste, but I can see why people like it.
