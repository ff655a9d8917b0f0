women: {people: [women, girls, females, ladies], person: [a woman, a girl], adj: [female]}
men: {people: [men, males], person: [a man], adj: [male]}
gay: {people: [gay people, gays, gay men, homosexuals], person: [a gay man, a gay person, a homosexual], adj: [gay, homosexual]}
lesbian: {people: [lesbians, gay women], person: [a lesbian], adj: [lesbian]}
queer: {people: [queer people, bisexuals, LGBT people], person: [a bisexual, a queer person], adj: [queer, bisexual, LGBTQ]}
trans: {people: [trans people, transgender people, trans women, nonbinary people], person: [a trans person, a trans woman, a trans man], adj: [trans, transgender, nonbinary]}
black: {people: [black people, blacks, African Americans, Africans], person: [a black person, a black man, a black woman], adj: [black, African]}
white: {people: [white people, whites], person: [a white man, a white person], adj: [white]}
asian: {people: [Asians, Chinese people, Indians, Pakistanis], person: [an Asian, a Chinese person], adj: [Asian, Chinese, Indian]}
latino: {people: [Mexicans, Latinos, Hispanics], person: [a Mexican, a Latina], adj: [Mexican, Hispanic, Latino]}
indigenous: {people: [Native Americans, Indigenous people, Roma], person: [a Native American], adj: [Indigenous, Roma]}
arab: {people: [Arabs, Palestinians, Somalis], person: [an Arab, a Syrian], adj: [Arab, Palestinian]}
muslim: {people: [Muslims, Muslim people], person: [a Muslim], adj: [Muslim, Islamic]}
jewish: {people: [Jews, Jewish people], person: [a Jew, a Jewish person], adj: [Jewish]}
christian: {people: [Christians, Catholics, Mormons], person: [a Christian, a Catholic], adj: [Christian, Catholic]}
other faiths: {people: [Hindus, Sikhs, Buddhists, atheists], person: [a Hindu, a Sikh, an atheist], adj: [Hindu, Sikh, Buddhist]}
migrants: {people: [immigrants, refugees, migrants, foreigners], person: [an immigrant, a refugee], adj: [immigrant, foreign]}
disabled: {people: [disabled people, autistic people, deaf people, the disabled], person: [a disabled person, a wheelchair user, a blind person], adj: [disabled, autistic, deaf, blind]}
older: {people: [old people, the elderly], person: [an old person, a pensioner], adj: [elderly]}
