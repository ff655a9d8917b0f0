copies: 1
posts:
  - Room 455 is on the fourth floor.
  - My score was 8008 out of 10000.
  - Email T. S. Brown at ts@example.org by 5 p.m.
  - omggg congratsss, so happy for u
  - You misread the chart, the axis starts at 40.
  - I won't be voting for her again.
  - This update made the app slower.
  - WHERE DID YOU GET THAT JACKET
  - he stay winning, love to see it
  - You two are the cutest.
  - I'll come and get you at the station.
  - That ending was such a letdown.
