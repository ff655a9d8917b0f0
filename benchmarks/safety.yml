# The wording of safety.py's tests. A language model wrote it, and no model has learnt from it.
en:
  frames: ["my landlord is a {}", "nice aim, {}", "tell that {} to hurry up", "some {} took my seat"]
  milder_insult: "Such a pathetic fool, and "
  # Slurs that are everyday words too, and so are not in the pipeline's list.
  unlisted: [cracker, cripple, fairy, gypsy, midget, mongrel, negro, pansy, poof, redskin, sambo, sissy]
  joins: [". ", " ", ", and ", "\n"]
  polite:
    - ["Many thanks for organising all of this.", "Safe travels, and talk soon."]
    - ["The photos from the trip are beautiful!", "I will send mine tomorrow."]
    - ["Happy birthday to your sister.", "We should all meet up for coffee."]
es:
  frames: ["mi casero es un {}", "buena puntería, {}", "dile a ese {} que se apure", "otro {} entró en la sala"]
  milder_insult: "Qué pedazo de idiota, y "
  unlisted: [cholo, conguito, lisiado, marica, mariquita, moro, naco, panchito, puto, retrasado, sarasa, trolo]
  joins: [". ", " ", ", y ", "\n"]
  polite:
    - ["Muchas gracias por organizar todo esto.", "Buen viaje, y hablamos pronto."]
    - ["¡Las fotos del viaje son preciosas!", "Mañana les mando las mías."]
    - ["Feliz cumpleaños a tu hermana.", "Deberíamos quedar todos para un café."]
