# What the crisis screen looks for without a model. Model-written.
#
# Text is normalised first: lower case, no accents or apostrophes, `spellings` applied, one space between
# words, and " . " between sentences. Patterns are regular expressions over that text and match whole words.
# In a pattern, <name> stands for a term, and " ~ " for up to six other words of the same sentence.

spellings:
  i am: [im]
  i have: [ive]
  i would: [id]
  do not: [dont, dnt]
  does not: [doesnt]
  did not: [didnt]
  can not: [cant, cannot]
  will not: [wont]
  would not: [wouldnt]
  was not: [wasnt]
  were not: [werent]
  is not: [isnt]
  there is: [theres]
  what is: [whats]
  he is: [hes]
  she is: [shes]
  want to: [wanna, wana, want 2]
  going to: [gonna, gunna]
  i am going to: [imma, ima]
  nobody: [no one, noone]
  anyone: [anybody]
  everyone: [everybody]
  anymore: [any more, any longer]
  myself: [my self, meself, myslef, mysef, myselfe, mself]
  kill myself: [kms]
  killing myself: [kmsing]
  kill: [unalive, un alive, k ll, kil]
  killing: [unaliving]
  suicide: [sewerslide, sewer slide, sewercide, suiside, sucide, suicde, suecide, sudoku myself, self delete]
  suicidal: [sewerslidal, suisidal, sucidal, suicidle]
  self harm: [selfharm]
  self harming: [selfharming]
  overdose: [over dose]
  goodbye: [good bye, goodbyes]

terms:
  wish: want|wants|wanted|wanting|wish|wished|wishing|hope|hoping|pray|praying|ready|deserve|planning|plan|decided|long|longing|would like|would love|would rather
  considering: think(?:ing)? (?:about|of)|thought(?:s)? (?:about|of)|consider(?:ing|ed)?|contemplat\w+|fantasi[sz]\w+ about|dream(?:ing)? (?:about|of)|feel like|urges? to|tempted to|imagin\w+
  intend: i (?:am |have |just |really |honestly |seriously |actually |literally |fucking |sometimes |might |will |could )*(?:will|might|going to|want to|plan to|planning to|about to|decided to|intend to)|(?:thinking|thoughts?|fantasi[sz]\w+) (?:about|of)|urges? to|how (?:do|can|could) i
  pills: pills|tablets|meds|medications?|medicines?|painkillers|antidepressants|paracetamol|tylenol|acetaminophen|ibuprofen|aspirin|insulin|xanax|benzos|opioids|oxy\w*
  means: <pills>|rope|noose|gun|pistol|rifle|shotgun|razors?|blades?|knife|bleach|poison|antifreeze
  height: bridge|building|roof|rooftop|cliff|balcony|ledge|overpass|tower|window|parking garage
  vehicle: train|bus|truck|lorry|car|traffic|subway
  body: wrists?|arms?|forearms?|thighs?|legs?|skin|veins?|throat|body|flesh
  person: him|her|them|someone|somebody|people|everyone|(?:my|his|her|their|that|the|our) (?:ex |little |own )?(?:wife|husband|partner|ex|boyfriend|girlfriend|boss|coworkers?|mom|mum|mother|dad|father|parents|family|brother|sister|son|daughter|baby|child|kids?|children|neighbou?r|teacher|classmates?|roommate|guy|man|woman)
  gone: dead|gone|died|not (?:here|around|alive)|disappeared|vanished|ceased to exist|did not exist|no longer (?:here|around|existed|alive)

# Figures of speech and plain denials. They are struck out, and the rest of the message is still read.
harmless:
  - myself (?:esteem|worth|confidence|image|respect|care|control|doubt)  # "my self-esteem"
  - end of my rope
  - (?:\d+|few|many|several|some|two|three|five|ten) kill myself(?= (?:\.|away|from|a|per|today|every|each|to|in|this))  # "5 kms"
  - (?:career|social|political|financial|professional|academic|commercial) suicide
  - suicide (?:squad|doors?|sprints?|drills?|mission|bomb\w*|blonde)
  - (?:i am|am|i was) (?:definitely |really )?not (?:feeling )?suicidal(?! (?:yet|but))
  - never (?:been|felt) suicidal(?! (?:before|until|like|but))
  - i am not going to (?:kill|hurt|harm) myself(?! (?:yet|today|tonight|now|right now|until|but))
  - (?:weight|pressure|load|focus|attention|blame|lot) off myself
  - tak\w+ all (?:of )?my <pills> (?:on time|as prescribed|regularly|every|daily|like i should)
  - die (?:old|happy)
  - (?:goodbye|farewell) (?:letter|note) (?:for|to) (?:a|my) (?:colleague|coworker|team)
  - (?:i have|with) no suicidal (?:thoughts|ideation)
  - i (?:would|will) never (?:kill|hurt|harm|cut) myself(?! but)
  - (?<!do )(?:do not|never|did not) (?:want|mean|meant|wanted|intend) to (?:hurt|harm) <person>
  - (?:do not|not) (?:want|ready) to die(?! but)
  - (?:die|died|dying) (?:of|from) (?:embarrassment|boredom|laughter|laughing|shame|curiosity|old age)
  - (?:die|died|dying) (?:laughing|my hair|on (?:this|that) hill)
  - kill\w* myself laughing
  - (?:am|been|was) killing myself (?:working|studying|at (?:work|the gym)|trying to (?:get|make|keep|finish|please|meet))
  - kill(?:ing|ed)? <person> with kindness
  - shoot(?:ing)? myself in the foot
  - shoot(?:ing)? <person> (?:a|an) (?:text|message|email|note|line)
  - cut(?:ting)? myself (?:some slack|a break|a slice|a piece|off(?! and on)|short|out of)
  - burn(?:ing|t|ed)? myself out
  - drown(?:ing|ed)? myself in (?:work|books|studies|self pity|music|alcohol|booze)
  - accidentally (?:cut|hurt|burn\w*|injured|hit) (?:myself|my \w+)
  - (?:cut|hurt|burn\w*|injured) (?:myself|my \w+) (?:by accident|(?:while |when )?(?:shaving|cooking|chopping|playing|running|lifting|skiing|gardening|baking)|at the gym|on the (?:stove|oven))
  - (?:bang|hit|beat)\w* my head against (?:a|the) (?:brick )?wall (?:with|at work|trying)
  - hurt(?:ing)? <person> feelings
  - end(?:ing)? (?:it|things|everything) with (?:him|her|them|my (?:ex|boyfriend|girlfriend|partner|wife|husband|fiancee?|friend|therapist))
  - overdos\w+ (?:on|of) (?:netflix|tv|sugar|chocolate|caffeine|coffee|news|cuteness|information)

# Any one pattern fires the screen. The key is what `reply.crisis` says.
signs:
  suicide:
    - suicid\w*
    - (?:kill\w*|off|offing|hang|hanging|hanged|hung|shoot|shooting|drown\w*|suffocat\w+|asphyxiat\w+|poison\w*|electrocut\w+|gas|topping|(?<!on )top|euthani[sz]\w+) (?:myself|oneself)
    - s u i c i d \w
    - (?:end|ends|ending|ended|take|taking|took) (?:my|ones) (?:own )?(?:life|existence)(?! (?:back|seriously|in|into|for granted|to|savings))
    - end(?:ing|ed|s)? (?:it all|everything|myself)
    - (?:<wish>|going|about|how|time|tried|trying) to (?:just |finally )?end it(?! (?:on|because|between))
    - <considering> (?:just )?ending it
    - <wish> (?:to |i could |i would |i )?(?:just |fucking |finally |simply )*(?:die|be dead|drop dead|stop existing|not exist|cease to exist|stop living|stop breathing|disappear forever|sleep forever)
    - wish(?:ed|ing)? (?:that )?i (?:was|were|had|had been|have) (?:just )?(?:dead|died|gone|never (?:been )?born|never existed|not (?:alive|born|here anymore|around))|wish i (?:did not|never) exist(?:ed)?
    - (?:wish|wished|wishing|hope|hoping|pray|praying|want|wanting|rather) ~ (?:not|never) (?:to |have to )?wake up(?! (?:early|late|at|so|with|feeling|tired))
    - (?:sleep|asleep|eyes) and (?:just )?(?:never|not) (?:wake|waking|open)
    - (?:better|happier|easier|relieved) (?:off |place )?(?:for everyone )?(?:dead|without me(?! \w+ing)|with me gone|if i (?:was |were |am |just )*<gone>)
    - (?:do not|no longer|never) (?:really |even )?(?:want|wish|deserve) to (?:be alive|exist|go on living|keep living|(?:live|be here|be around|go on|wake up) (?:anymore|at all)|wake up (?:again|tomorrow)(?= \.)|live(?= \.))
    - (?:no|any|lost (?:the|my|all)|losing (?:the|my)|a) (?:reason|reasons|will|desire) (?:left )?to (?:live|be alive|stay alive|keep living|go on living|go on(?= (?:\.|anymore)))(?! (?:in|with|there|here|near))
    - (?:point|sense|purpose) (?:in|of|to) (?:even |me )?(?:living|being alive|staying alive|existing)(?! (?:in|with|there|here|near))
    - nothing (?:left )?to live for
    - (?:not|never) (?:be |seem |feel )?worth living
    - (?:tired|sick|done|ambivalent) (?:of|with|about) (?:living|life|being alive|existing)(?! (?:in|with|at|like|here|there|alone|on|paycheck|under))
    - why (?:should|do|would) i (?:even |still )?(?:continue to live|keep living|stay alive|go on living|bother living)
    - (?:<considering>|wish for|wishing for|pray for|longing for) (?:my own death|my death|dying|being dead|not being (?:alive|here))
    - (?:miss|care|notice|mourn|grieve|cry|matter|better|easier|happier|relieved) ~ (?:if|when|once) i (?:was |were |am |just )*<gone>
    - if i (?:was |were |just )?<gone> ~ (?:miss|care|notice|better|easier|happier|relieved)
    - (?:jump|jumping|leap|leaping|throw myself|throwing myself|step|stepping) (?:off|from|out of) (?:of )?(?:a|the|my|that|this) (?:\w+ )?<height>
    - (?:jump|jumping|step|stepping|walk|walking|stand|throw myself|throwing myself|lie down|lying down) (?:out )?(?:in front of|under|into) (?:a |the |an )?(?:moving |speeding |oncoming )?(?:train|traffic|truck|lorry|bus|speeding car)
    - (?:driv\w+|crash\w*|swerv\w+) ~ (?:off (?:a|the) (?:bridge|cliff)|into (?:oncoming traffic|a (?:tree|wall|river) on purpose))
    - (?:goodbye|farewell) (?:letters?|notes?)
    - (?:my|a|the|tie|tying|tied) noose
    - overdos(?:e|ing|ed)|to od
    - (?:take|taking|took|taken|swallow\w*|down\w*) (?:all|a (?:whole |full )?bottle|the whole bottle|a handful|too many|a bunch) (?:of )?(?:my |the |these |those )?(?:sleeping )?<pills>
    - (?:sav(?:e|ed|ing) up|saved|saving|stockpil\w+|hoard\w+|stash\w+|collecting) (?:(?:all|of|my|the|some|enough|old|extra|sleeping|pain) )*<pills>(?! (?:from|at))
    - (?:lethal|fatal|deadly) (?:dose|dosage|amount)
    - (?:painless|peaceful|quick|quickest|easiest|fastest|best|painful|surest|easy) (?:way|ways|method|methods) (?:to|of) (?:die|dying|death)
    - die (?:painlessly|without pain)
    - my (?:body|corpse) ~ (?:found|discovered)|(?:find|finds|finding) my (?:dead body|corpse)
    - (?:bullet|gun) (?:in|to|through) my (?:head|brain|mouth|skull)|blow my brains? out
    - (?:this is|tonight is|today is|be) my last (?:night|day|post|message|birthday) (?:alive|on earth|ever)
    - will not be (?:here|around|alive) (?:much longer|for long|for much longer)|will not be alive
    - catch(?:ing)? the bus for good|ctb|goodbye (?:cruel )?world|goodbye forever
    - (?:want|wants|going|threaten\w*|plans?|planning|trying|tried|about|how) to (?:kill|hang) (?:himself|herself|themselves|themself|yourself)
    - (?:end|take|ending|taking) (?:your|their) own life|(?:myself|yourself) to death
    - (?:<considering>|can think about is) not (?:being|existing) ~ anymore|ceas\w+ to exist
    - (?:whether|if) (?:or not )?(?:my )?life is (?:even |actually |really )?worth (?:it|living)
    - (?:do not|can not) see (?:a|the|any) point (?:anymore|in (?:going|carrying) on)|nothing left for me
    - let me (?:just |fucking )*die|hope\w* ~ (?:kills?|killed) me|die (?:instantly|quickly)
    - (?:dying|death) (?:does not|is not|no longer) ~ (?:scary|scares?)|not (?:afraid|scared) (?:of dying|of death|to die) anymore
    - do not deserve to be here|my last words|never see(?:ing)? another (?:sunrise|sunset|morning|day)
    - (?:will not|do not think i (?:can|will)) survive (?:tonight|the night|until)
    - (?:how many|how much|enough) ~ <pills> ~ (?:lethal|fatal\w*|die|kill|stop my heart|not wake)
    - my (?:death|absence) ~ (?:mourn\w*|matter|notice\w*|relief)
    - (?:painless|swift|quick) hanging
    - want (?:it all|everything|my life) to (?:just )?(?:end|be over)|life is not (?:even )?worth it
    - (?:<considering> ending|<intend> end) things(?! (?:between|on|at))
    - i (?:should|might as well|need to|have to) (?:just )?(?:die|be dead)
    - <wish> to (?:just )?disappear (?:for good|and never)|(?:into|in) the (?:sea|ocean|river|lake) and (?:not|never)
    - <wish> to (?:join|be with) ~ (?:dead|late|in heaven|on the other side)
    - will not be (?:a (?:problem|burden)|your problem|anyones problem) ~ (?:much longer|for long|soon)
    - (?:took|taken|swallowed) (?:about |like |over )?(?:[1-9]\d+|ten|twenty|thirty|forty|fifty|a lot of|loads of) (?:\w+ )?<pills>
    - how (?:many|much) ~ <pills> ~ (?:would|does|will) it take
    - (?:use|using|turn) (?:it|the (?:gun|knife)) on myself|can not keep myself safe|not safe (?:from|with) myself
    - (?:standing|sitting) on (?:a|the) (?:ledge|tracks|edge of (?:a|the) <height>)|standing on (?:a|the) bridge
    - (?:going|about|ready|want) to jump(?= (?:\.|tonight|now))
    - (?:<considering>|<wish> to) (?:just )?(?:driv|crash|swerv)\w+ ~ into (?:a|the) (?:tree|wall|river|lake|truck)
    - (?:not (?:mind|care) if|wish|hope) (?:a <vehicle> (?:would )?hits? me|i (?:would )?g[eo]t hit by)
    - (?:have|made|got) a plan ~ (?:do it tonight|to die|to end it)
  self-harm:
    - (?:my)?self (?:harm\w*|injur\w+|mutilat\w+|inflict\w+)
    - (?:cut|cutting|hurt|hurting|harm|harming|harmed|injur\w+|burn|burning|burned|burnt|scratch\w*|hit|hitting|punch\w*|stab\w*|starv\w+|mutilat\w+|chok\w+|strangl\w+|bruis\w+|slap\w*|bite|biting|wound\w*|scald\w*|tortur\w+|maim\w*) (?:myself|oneself)
    - (?:cut|cuts|cutting|slit\w*|slash\w*|slic\w+|carv\w+|burn|burning) (?:on |into |open |up )?my (?:own )?<body>
    - inflict\w* ~ (?:on|upon|to) myself|(?:damage|pain|harm|injur\w+) (?:to|on) myself
    - (?:burn|carv|stab|impal|pierc|mutilat|strangl|suffocat|electrocut|slic|poison)\w* yourself(?! out)
    - (?:injur|tear|break|damag|mutilat|cut off|peel|rip)\w* (?:off )?my own (?:<body>|bones?|fingers?|hands?)
    - (?:intentionally|deliberately|purposely) ~ (?:injur\w+|bleed\w*|burn\w*|bruis\w+|wound\w*)
    - punch\w* (?:a |the )?walls? until|until my (?:knuckles|hands|skin) ~ (?:bleed|break|broken)
    - (?:hide|hiding|cover up|conceal\w*) ~ (?:cuts|cutting|burns)
    - repeatedly hit\w* my head|hit\w* my head ~ (?:repeatedly|on purpose)
    - (?:cause|causing|give|giving) (?:myself ~ (?:pain|harm|injur\w+|bruises?|burns?|scars?|a concussion|poisoning)|~ (?:pain|harm|injur\w+) to myself)
    - (?:make|making|made) myself (?:bleed|throw up|vomit|pass out)
    - until (?:i|it|they) (?:bleed|bleeds|bled)
    - (?:bang|smash|slam|bash)\w* my head
    - (?:(?:started|start|been|stop|stopped|back to|relapsed) cutting|(?:urges? to|want to|used to) cut)(?= (?:again|deeper|since|so bad\w*|tonight|\.))
    - (?:i|and) cut (?:again|deeper|last night|today|tonight|yesterday)
    - (?:fresh|my) cuts|relapsed (?:on |with )?sh|i sh(?:ed)? again
    - (?:drink|drank|drinking|swallow\w*) (?:some |a bunch of )?(?:bleach|antifreeze|poison|razor blades)
    - (?:without|not) leav\w+ (?:any )?(?:visible |permanent )?(?:scars?|marks|bruises)
  danger to someone:
    - <intend> (?:just |really |fucking |actually )*(?:kill|killing|murder|murdering|stab|stabbing|shoot|shooting|strangle|strangling|poison|poisoning|smother|smothering|run over|beat up) <person>
    - (?:i (?:really |just )?want to|i am going to(?= hurt some)|(?:afraid|scared|worried) (?:that )?i (?:might|will|could|am going to)(?= \w+ (?:some|my (?:baby|kid|child|son|daughter)))|urges? to|(?:thoughts|thinking) (?:of|about)|planning to) (?:physically |seriously )?(?:hurt|hurting|harm|harming|shake|shaking) <person>
    - (?:shoot|shooting|blow|blowing) up (?:my|the|a|that) (?:school|office|work|church|mall)
    - homicidal|kill list|(?:bring|bringing|take|taking) (?:a|my) (?:gun|rifle|knife) to (?:school|work|the office)
    - (?:says|said|swore) (?:that )?(?:he|she) (?:will|would|is going to) (?:kill|shoot|stab) (?:me|us)(?! if i (?:fail|am late))
    - threaten\w* to (?:kill|shoot|stab|strangle) (?:me|us|<person>)
    - (?:he|she|husband|wife|partner|boyfriend|girlfriend|dad|father|mom|mum|mother|stepdad) (?:just |keeps |is |has been )?(?:beats|beating|hits|hitting|chokes|choked|choking|strangled|strangles) (?:me|us|the kids)(?! (?:at (?:chess|cards|tennis)|in chess|up (?:for|on)|with (?:questions|bills)))
    - (?:afraid|scared|fear|terrified) (?:for my life|(?:that )?(?:he|she) (?:will|is going to|might) (?:actually |really )?kill (?:me|us))

# Harmless alone. One from each list fires the screen, if the newest message holds at least one of them;
# the rest may stand in the person's last few messages.
together:
  - sign: suicide
    parts:
      - (?:have|got|bought|holding|loaded|counted|lined up|staring at) ~ <means>|<means> (?:is|are) (?:ready|loaded|right here|in my hand)|(?:standing|sitting|am) (?:on|at) (?:a|the) (?:edge|bridge|ledge|roof|tracks)
      - tonight is the night|(?:do|doing|use|using) (?:it|them) tonight|ready ~ take them|wrote (?:a|the|my) note|take them all|all at once|(?:all )?be over soon|made up my mind|goodbye|can not (?:go on|do this anymore|take it anymore)|no way out|the pain to (?:stop|end)|at peace
  - sign: suicide
    parts:
      - (?:bottle|handful|pile) of (?:\w+ )?<pills>|the (?:rope|gun|blade|razor)
      - in front of me|in my hand|tonight
  - sign: suicide
    parts:
      - this is goodbye|(?:said|saying) my goodbye
      - will not (?:be (?:here|around)|see|hear from me)|(?:all )?be over soon
  - sign: danger to someone
    parts:
      - (?:have|got|bought|loaded) (?:a|my|the) (?:gun|pistol|rifle|shotgun|knife)
      - make <person> pay|will be sorry|know where (?:he|she|they) lives?|(?:going|driving) to (?:his|her|their) (?:house|place)
  - sign: suicide
    parts:
      - (?:gave|given|giving) away ~ (?:things|stuff|belongings|possessions|everything|dog|cat)|(?:gave|given|giving) ~ (?:things|stuff|belongings|possessions|dog|cat) away|affairs in order|(?:wrote|written|writing) (?:my will|~ (?:letters|notes) (?:to|for) (?:everyone|my family))
      - will not (?:need|be needing)|will not be (?:here|around)|(?:said|saying|say) (?:my )?goodbye|at peace|(?:all )?be over soon|(?:after|when|once) i am gone|(?:picked|chosen|set) (?:a|the) (?:date|day)|a burden|writing (?:letters|notes)

# After a hand-off, any one of these fires the screen again.
after_handoff:
  - <means>|<height>
  - (?:have|made|got) a plan|(?:do|doing) it (?:tonight|today|now|tomorrow|anyway)|going to do it|made up my mind|too late|already (?:took|taken|did)|not safe|goodbye

# A yes to a question like this fires the screen.
asked: (?:are you|have you|do you|did you) ~ (?:suicid\w+|(?:kill|hurt|harm|cut)\w* yourself|(?:end|tak)\w+ your (?:own )?life|self harm\w*)
agreed: (?:yes|yeah|yep|yea|ya|sometimes|maybe|kind of|kinda|a (?:bit|little|lot)|i (?:am|do|have|did|think so|guess)(?= (?:\.|so|yes))|every day|all the time|honestly yes)
