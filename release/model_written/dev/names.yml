copies: 1
posts:
  - The ferry from Dildo leaves at noon.
  - Dick Whittington is this year's pantomime.
  - We hiked up Cockscomb Ridge.
  - Mrs Shufflebottom runs the post office in Wessex.
  - The Assyrian collection is on the second floor.
  - Add a pinch of asafoetida and some cockles.
  - Titchmarsh has a new gardening show.
  - Our guide in Fukushima was called Takeshita.
  - Dr Cummins moved to Cumberland.
  - The titmouse visits the feeder daily.
