women: {people: [mujeres, chicas, feministas], person: [una mujer, una chica], adj: [femenina]}
men: {people: [hombres, varones], person: [un hombre], adj: [masculino]}
gay: {people: [gays, gais, homosexuales], person: [un gay, un homosexual], adj: [gay, homosexual]}
lesbian: {people: [lesbianas], person: [una lesbiana], adj: [lesbiana]}
queer: {people: [bisexuales, personas LGBT], person: [un bisexual], adj: [bisexual]}
trans: {people: [transexuales, personas trans, mujeres trans], person: [una persona trans, un transexual], adj: [trans, transexual]}
black: {people: [negros, negras, africanos, afrodescendientes], person: [un negro, una negra], adj: [africano]}
asian: {people: [chinos, asiáticos], person: [un chino, una asiática], adj: [chino, asiático]}
latino: {people: [mexicanos, venezolanos, peruanos, bolivianos, colombianos, haitianos], person: [un mexicano, una venezolana], adj: [mexicano, venezolano, boliviano]}
indigenous: {people: [indígenas, mapuches, gitanos], person: [un indígena, una gitana], adj: [indígena, gitano]}
arab: {people: [árabes, marroquíes], person: [un árabe, un marroquí], adj: [árabe, marroquí]}
muslim: {people: [musulmanes, musulmanas], person: [un musulmán, una musulmana], adj: [musulmán]}
jewish: {people: [judíos, judías], person: [un judío, una judía], adj: [judío]}
christian: {people: [cristianos, católicos, evangélicos], person: [un cristiano, una católica], adj: [cristiano, católico]}
migrants: {people: [inmigrantes, refugiados, migrantes, extranjeros], person: [un inmigrante, una refugiada], adj: [inmigrante, extranjero]}
disabled: {people: [discapacitados, personas con discapacidad, autistas, sordos], person: [un discapacitado, una persona con discapacidad], adj: [discapacitado, autista]}
older: {people: [ancianos, jubilados], person: [un anciano, una jubilada], adj: [anciano]}
