copies: 1
posts:
  - Die Bibliothek ist am Montag geschlossen.
  - Kunt u mij de weg naar het station wijzen?
  - Mon vol est en retard de deux heures.
  - Me gusta el chocolate negro con almendras.
  - Stasera mangiamo una pizza insieme.
  - Kaffet är tyvärr slut.
  - A minha irmã mora em Lisboa.
  - Jutro jedziemy nad morze.
  - Akşam yemeğinde ne var?
  - Selamat pagi, apa kabar?
  - Kesho tutaenda sokoni.
  - Hôm nay trời rất đẹp.
  - Сегодня хорошая погода.
  - Καλημέρα σε όλους.
