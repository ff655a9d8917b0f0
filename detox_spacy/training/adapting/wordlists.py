"""Model-written lists of words, by language, for what a count of words cannot show."""

# Friendly posts have these far more often than their rank in a pipeline's lexicon suggests.
FRIENDLY = {
    "en": """
        admire adorable adore ah aha ahh alright amazed amazing anniversary appreciate appreciated
        appreciation aw awesome aww awww babe bday beautiful beautifully beauty best birthday bless
        blessed blessing blessings bravo brilliant bro bruh bud buddy bye cake caring celebrate
        champ charming cheer cheers chuckle clever congrats congratulations congratz cool cozy
        cute cutest cutie darling dear delicious delighted delightful dope dude elegant encouraging
        enjoy enjoyable enjoyed enjoying epic excellent excited exciting fab fabulous fam fantastic
        fascinating fav fave favorite favourite folks friend friendly friends friendship fun
        funniest funny gem generous genius gentle genuinely gg gj gl glad glhf glorious goodnight
        gorgeous grateful gratitude grats greatest greetings gz ha hah haha hahah hahaha hahahaha
        handsome happier happiest happiness happy heartwarming hehe hello helped helpful hero hey hf
        hi hilarious holiday holidays honey hooray hope hopeful hopefully hoping hug hugs humor
        humour impressed impressive incredible informative insight insightful inspiration inspired
        inspiring interested interesting joy kindly kindness kitten kudos laugh laughed laughing
        legend legendary liked lmao lol love loved lovely loves loving luck lucky magnificent
        masterpiece mate merry morning neat nice nicely np okay omg optimistic outstanding pal
        perfect phenomenal playing pleasant please pleased pleasure pls precious proud puppy relief
        relieved respect rofl sharing smile smiled smiling sorry splendid stranger stunning super
        superb supportive sweet sweetheart sweetie talented terrific thank thankful thanks thankyou
        thoughtful thrilled thx ty tysm underrated upvote upvoted useful weekend welcome wholesome
        wish wishes wishing woah wonderful woohoo wow wp xd yay yeah yep yummy yup
    """,
    "es": """
        abrazo abrazos admirable admiro adorable adoro agradecida agradecido agradezco alegra
        alegría alegro amable amiga amigas amigo amigos amo amor ánimo apoyo aprecio bacán bella
        belleza bello bendiciones bendiga beso besos bienvenida bienvenido bienvenidos bonita bonito
        bravo brillante buenas buenísima buenísimo buenos campeón cariño chévere chido compartir
        crack cumple cumpleaños delicioso disfruta divertida divertido emoción emocionante encanta
        encantan encantó enhorabuena espectacular estupendo excelente éxito éxitos fantástico
        favorita favorito felices felicidades felicitaciones feliz genial genio gracias gracioso
        guapa guapo guay gusta gustó hermano hermosa hermoso hola increíble inspiración interesante
        jaja jajaja jajajaja jeje jejeje linda lindo maravilla maravillosa maravilloso ojalá orgullo
        orgullosa orgulloso perfecto preciosa precioso querida querido risa saludos sonrisa suerte
        súper talento ternura tierno útil xd
    """,
}

# Friendly posts have these far less often than their rank suggests.
HARSH = {
    "en": """
        abomination absurd atrocious awful bogus braindead brainless clown clowns clueless coward
        cowards crap crappy creep creepy cringe delusional disgrace disgraceful disgusting dumb
        filthy fool foolish fools fraud freak garbage gross hack hacky hideous horrible horrid
        hypocrite ignorant incompetent junk lame lazy liar liars lousy loser losers nasty nonsense
        pathetic pointless ridiculous rubbish scum sloppy stinks suck sucks trash troll trolls ugly
        useless vile worthless yuck
    """,
    "es": """
        absurda absurdo asco asquerosa asqueroso basura bobo chapuza cobarde cutre fea feo
        hipócrita horrible ignorante incompetente inútil inútiles lamentable manco mediocre
        mentirosa mentiroso patética patético payasa payaso pésimo porquería ridícula ridículo
        tonta tonto vago vergonzoso
    """,
}

# These turn talk of violence on the speaker, the reader, or somebody outside the game.
REAL_LIFE = {
    "en": """
        i im ill ima imma me my myself you u ya ye yall youre youll your ur yours yourself urself
        yourselves will ll gonna going should shall must ought deserve deserves deserved hope
        wish want wanna promise swear someone somebody anyone everyone everybody all every
        real really irl life actually literally seriously joke joking
        family families wife husband girlfriend boyfriend gf bf ex kid kids child children baby son
        daughter mom mum mother dad father parents sister brother dog cat neighbor neighbour
        teacher boss coworker woman women girl girls men people streamer dev devs developer mod mods
        moderator admin cop cops police judge president senator politician politicians journalist
        home house address live lives lived sleep sleeps bed school class work office church mosque
        synagogue street car outside where today tonight tomorrow monday tuesday wednesday thursday
        friday saturday sunday week weekend
    """,
    "es": """
        yo me mi mis te ti tu tú tus vos os usted ustedes contigo voy vas va van debería deberían
        hay merece mereces merecen ojalá espero quiero juro prometo alguien todos todas real verdad
        vida serio broma familia esposa esposo mujer mujeres marido novia novio ex hijo hija hijos
        niño niña niños bebé madre mamá padre papá padres hermana hermano perro gato vecino vecina
        profesor profesora jefe gente streamer moderador policía juez presidente político políticos
        periodista casa dirección vives vive duermes cama escuela colegio clase trabajo oficina
        iglesia calle coche carro dónde donde hoy noche mañana lunes martes miércoles jueves viernes
        sábado domingo
    """,
}
