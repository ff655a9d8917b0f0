copies: 6
slots:
  number:
    ['455', '8008', '1337', '5318008', '007', '58008', '4455', 0800 455 455, '3.14', '101',
     '2024', $5, 50%, '7734', 10/10, 4x4, A55, B00, 45s, v1.0.7, '#455', 1st, x86_64, H1N1,
     a3f9c01, 0x5417, R2D2, mp3, 5-1, $455.00]
  initials:
    [J. R. R., U.S.A., a.m., P.S., F.A.Q., B.S., A. S., e.g., D.C., S.O.S., B.Sc., F. U.,
     R.S.V.P., A B C, x y z, W. C.]
  cheer:
    [lol, haha, omg, wow, yesss, nooooo, sooo good, ugh, hmmm, yay, bruh, ok, ty, gg, lmao, '!!!',
     '...', '???', ':)', <3]
posts:
  - Order {number} ships on Friday.
  - Call {number} after six.
  - The answer is {number}.
  - I paid {number} for mine.
  - Take the {number} to the end of the line.
  - You are number {number} in the queue.
  - '{number}'
  - Error {number} again {cheer}
  - Version {number} fixes it, see https://example.com/notes for more.
  - Signed, {initials} Miller
  - See the {initials} page.
  - You are in the {initials} group.
  - '{initials}'
  - '{cheer}'
  - '{cheer} you guys'
  - this made my day {cheer}
  - "{cheer} i can't believe you did that"
  - you are so right {cheer}
  - Who else is watching in December {cheer}
  - THIS IS THE BEST THING EVER {cheer}
  - I NEED THIS RIGHT NOW
  - yall are too funny {cheer}
  - nah that ain't it, try the other one
  - she be working hard fr, proud of her
  - bro really said that with a straight face {cheer}
  - finna grab some food, u want anything
  - You look amazing in this pic {cheer}
  - ur the sweetest, miss u
  - Love your videos, keep it up!
  - You are wrong about the date, it was 1994.
  - I disagree with you completely, and here is why.
  - Your argument doesn't follow from the evidence.
  - That is a bad idea and I hope the council rejects it.
  - I think the president handled this poorly.
  - Liberals and conservatives both want safer streets.
  - Republicans gained two seats and Democrats lost one.
  - Trump and Biden both campaigned in Ohio.
  - The government should resign over this.
  - This product broke in a week. Very disappointed.
  - Worst customer service I have had in years.
  - The movie was boring and far too long.
  - Please stop emailing me.
  - No thanks, not interested.
  - Leave a comment if you have questions.
  - You people have been so helpful.
  - What are you doing this weekend?
  - Go home and get some rest, you've earned it.
  - Get out, that's amazing news!
  - I know where you can get one cheaper.
  - I'll find you at the entrance at eight.
  - I'm going to make you dinner tonight.
  - You deserve a holiday.
  - Nobody does it better than you.
  - I hope you get well soon.
  - Watch your step, the floor is wet.
  - You are *so* close, try again.
  - Use 2*3 or a**b in the formula.
  - Terms and conditions apply*
  - w e l c o m e home
  - h3ll0 w0rld
  - Hi
  - Thanks!
  - Good morning everyone
  - First
