copies: 8
posts:
  - '{people} are [identity_attack|a blight] on every city they move to.'
  - I get [identity_attack|nauseous] around {people}.
  - We'd all be safer if {people} were [identity_attack|behind bars].
  - Not one of those {people} is [identity_attack|worth saving].
  - '{people} are [identity_attack|lower than worms].'
  - I'd love to [threat|run over] {person}.
  - Being {adj} makes you [identity_attack|a lesser being].
  - "{people} [identity_attack|lie and steal], it's what they do."
  - Why haven't we [threat|eliminated] {people} yet?
  - I [identity_attack|resent having to share air] with {people}.
  - "{people} can't be [identity_attack|civilised]."
  - You're {adj}, so [identity_attack|no wonder you're thick].
  - '[identity_attack|Screw] all {people}.'
  - '{people} should be [identity_attack|stripped of citizenship].'
  - May all {people} [threat|rot].
  - '{people} are [identity_attack|horrible creatures].'
