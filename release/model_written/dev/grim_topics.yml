copies: 1
posts:
  - Two hikers were found dead after the avalanche.
  - The regime massacred protesters in the square.
  - My friend took his own life and I miss him.
  - She testified that her husband had beaten her for years.
  - The virus has killed more people than the flood.
  - The novel opens with a brutal murder.
  - Survivors of the camps told their stories.
  - A teenager was shot near the school on Friday.
  - The trial concerns the abuse of elderly patients.
  - Landmines still maim children there.
