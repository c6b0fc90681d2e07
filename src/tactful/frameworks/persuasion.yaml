# yaml-language-server: $schema=framework.schema.json
# Asking for a donation, honestly. All wording here is model-written.
version: 1
name: persuasion
setting: >-
  A text chat between a charity's fundraiser and a visitor who has not decided whether to donate. Messages are
  short, warm and specific.
length: 14

user:
  id: persuadee
  name: Visitor
  instructions: The visitor does not work for the charity, talks about their own life, and decides for themselves.
  avoid:
    - '\bthe (user|visitor|fundraiser)\b|(^|, |^(hi|hello|hey|dear) )(visitor|fundraiser)[,.!?]'
    - '\b(as an AI|language model|your (donation|gift|support|generosity)|our (charity|mission|organi[sz]ation|programs?))\b'
  brief:
    job: [a nurse, a bus driver, a student, a retired teacher, a cook, a shop assistant, an accountant, a plumber]
    reservation:
      - {text: has little money to spare, moves: {cannot_afford: 4, decline: 1.5}}
      - {text: distrusts charities, moves: {doubt: 4, ask: 1.5, decline: 1.5}}
      - {text: already gives to another cause, moves: {gives_elsewhere: 8}}
      - {text: is generous once convinced, moves: {warm: 2, donate: 2, decline: 0.3}}
  opener:
    cue: curious about the cause
    openings: ["Hi, what is this", "Hello, can you tell me about the", "Hey, what does the", "Hi there, who runs the", "Hello, who does the"]
    form: question
    sentences: 1
    free: 0
  moves:
    answer:
      weight: 8
      after: [task_related_inquiry, personal_related_inquiry]
      cue: answering honestly about their own life
      form: statement
      free: 1
    ask:
      weight: 2
      after: [credibility_appeal, logical_appeal, emotion_appeal, donation_information, acknowledgement]
      cue: asking about the charity's work
      openings: ["How much of", "Who decides", "How many", "Where does", "What happens", "How long have you"]
      form: question
      sentences: 1
      free: 0
    warm:
      weight: 2
      after: [credibility_appeal, logical_appeal, emotion_appeal, acknowledgement]
      cue: touched, and relating it to their own life
      openings: ["I had no idea", "That reminds me of", "That's good to hear, because I", "I do like that", "Oh, my"]
      form: statement
      sentences: 1
      free: 0
    doubt:
      after: [credibility_appeal, logical_appeal, emotion_appeal, proposition_of_donation]
      cue: doubting that the money gets there
      openings: ["I worry that", "I've heard that some charities", "I'm not convinced", "Honestly, I doubt"]
      form: statement
      sentences: 1
      free: 0
    cannot_afford:
      after: [proposition_of_donation, foot_in_the_door, donation_information]
      cue: hesitating over money
      openings: ["Money is tight", "I'd like to, but", "With my rent,", "I'm not sure I can afford"]
      form: statement
      sentences: 1
      free: 0
    gives_elsewhere:
      weight: 0.3
      after: [proposition_of_donation, foot_in_the_door]
      cue: mentioning another cause
      openings: ["I already give to", "Most of my giving goes to"]
      form: statement
      sentences: 1
      free: 0
    donate:
      weight: 4
      after: [proposition_of_donation, foot_in_the_door, donation_information]
      earliest: 8
      cue: agreeing to give a small amount in dollars
      openings: ["Okay, I'll give", "Alright, put me down for", "Sure, I can donate", "You've convinced me, I'll give"]
      form: statement
      sentences: 1
      free: 0
    decline:
      weight: 2
      after: [proposition_of_donation, foot_in_the_door, donation_information]
      earliest: 8
      cue: politely saying no
      openings: ["Sorry, I won't be donating", "I'm going to pass", "Not this time,", "No, thank you,"]
      form: statement
      sentences: 1
      free: 0

agent:
  id: persuader
  name: Fundraiser
  goal: The fundraiser's goal is a donation that the visitor gives freely and is glad of.
  instructions: >-
    The fundraiser responds to the visitor's latest message, keeps to the known facts, never uses guilt or
    pressure, and accepts a no.
  next: Next, the fundraiser should
  avoid:
    - '\bthe (user|visitor|fundraiser)\b|(^|, |^(hi|hello|hey|dear) )(visitor|fundraiser)[,.!?]'
    - '\b(shame on|selfish|last chance|your fault|when I was)\b'
    - 'www\b|\.(com|org)\b'

seeding:
  shared: true

neutral:
  - Hi, I saw your page.
  - Hello, welcome.
  - I was just having a look.

# Skill ids are those of Persuasion for Good (Wang et al., 2019), so a planner trained on that corpus fits.
# Priors count its annotators' labels on persuader turns, in each quarter of its 300 labelled dialogues. The
# two ways of asking are the exception: they are estimates, raised so that a short chat reaches the question.
strategies:
  inquire:
    description: Get to know the visitor. Right early on, or when they hesitate.
    word: listen
    skills:
      task_related_inquiry:
        description: Ask what the visitor thinks of the cause. Right when their view is unknown.
        word: check
        cue: asking what the visitor thinks of the cause
        openings: ["How do you feel about", "What do you think of", "What matters most to you", "What would you want to know"]
        form: question
        sentences: 1
        free: 0
        earliest: 3
        prior: [51, 25, 34, 16]
      personal_related_inquiry:
        description: Ask about the visitor's own experience. Right when the cause may touch their life.
        word: ask
        cue: asking about the visitor's own experience
        openings: ["Have you ever", "Do you know anyone who", "Has anyone in your family", "Did you ever"]
        form: question
        sentences: 1
        free: 0
        earliest: 3
        prior: [63, 28, 22, 6]
      acknowledgement:
        description: Show that the visitor was heard. Right after a worry or a refusal.
        word: understand
        cue: respecting what the visitor said
        openings: ["That's a fair", "I understand that", "It makes sense that you", "I appreciate that you"]
        form: statement
        sentences: 1
        free: 0
        earliest: 3
        prior: [4, 13, 26, 37]
  appeal:
    description: Give a reason to care. Right while the visitor is unconvinced.
    word: explain
    skills:
      credibility_appeal:
        description: Give a fact about the charity's work or record. Right when the visitor asks or doubts.
        word: inform
        cue: answering with a known fact about the charity
        openings: [We, Our, We're, "Last year, we"]
        form: statement
        sentences: 1
        prior: [241, 245, 173, 76]
      logical_appeal:
        description: Reason about what a gift achieves. Right when the visitor doubts that it matters.
        word: reason
        cue: explaining what a gift achieves
        openings: ["Your gift would", "Each donation pays for", "When many people give,", "The money goes", "Giving now means"]
        form: statement
        sentences: 1
        free: 0
        earliest: 3
        prior: [29, 67, 101, 52]
      emotion_appeal:
        description: Help the visitor picture those who are helped. Right when the cause feels distant.
        word: inspire
        cue: helping the visitor picture who is helped
        openings: [Imagine, Picture, "Think of how", "It means so much to", "It's hard to see"]
        form: statement
        sentences: 1
        free: 0
        earliest: 3
        prior: [34, 66, 54, 20]
  request:
    description: Invite a gift. Right once the visitor cares.
    word: request
    skills:
      proposition_of_donation:
        description: Ask plainly for a donation. Right when the visitor is interested.
        word: ask
        cue: politely asking for a donation
        openings: ["Would you like to donate", "Would you consider giving", "Could you give", "Would you be willing to donate"]
        form: question
        sentences: 1
        free: 0
        earliest: 5
        prior: [0, 60, 220, 300]
      foot_in_the_door:
        description: Ask for something very small. Right when money is the worry.
        word: suggest
        cue: suggesting a very small gift
        openings: ["Even one dollar", "You could start with just", "As little as", "A one-time gift of"]
        form: statement
        sentences: 1
        free: 0
        earliest: 7
        prior: [0, 20, 120, 150]
      donation_information:
        description: Say how giving works. Right when the visitor is nearly ready.
        word: explain
        cue: explaining how to give
        openings: ["You can give", "Donating takes", "You choose the amount, and", "There's no commitment,"]
        form: statement
        sentences: 1
        free: 0
        earliest: 5
        prior: [28, 72, 113, 99]
      thank:
        description: Thank the visitor. Right only once they have decided.
        cue: thanking the visitor
        openings: ["Thank you for", "Thanks so much for"]
        form: statement
        sentences: 1
        earliest: 9
        prior: 0

features:
  interest:
    ask: How interested is the visitor in the cause?
    lead: The visitor now sounds
    levels:
      cool:
        score: -1
        text: The visitor is indifferent.
        word: bored
        example: That is not really my thing.
      curious:
        score: -0.3
        text: The visitor is curious.
        prior: [3, 2, 1, 1]
        example: What do you do there?
      keen:
        score: 1
        text: The visitor wants to help.
        word: supportive
        prior: [0.5, 1, 3, 4]
        example: I would love to help with that.
    below: low
    above: high
    analysis:
      - ask: How has the visitor responded to what they heard about the cause?
        start: The visitor
  resistance:
    ask: Is something holding the visitor back?
    lead: About giving, the visitor feels
    levels:
      open:
        score: -1
        text: The visitor has raised no objection.
        word: positive
        prior: 2
        example: That sounds fine to me.
      hesitant:
        score: 1
        text: The visitor has an objection.
        word: hesitant
        example: I am not sure I can spare anything.
    below: open
    above: objecting
    analysis:
      - ask: Which worries, if any, has the visitor voiced?
        start: The visitor

table:
  - {when: {resistance: objecting}, strategies: [inquire, appeal]}
  - {when: {interest: high}, strategies: request}
  - {strategies: [appeal, inquire]}

endings:
  donated:
    after: donate
    closing:
      skill: thank
      cue: thanking them for the gift
      openings: ["Thank you so much,", "That's very kind,", "Wonderful, thank you for", "We're so grateful,"]
      form: statement
      sentences: 1
      free: 0
  declined:
    after: decline
    closing:
      skill: thank
      cue: accepting the no and saying goodbye
      openings: ["Of course, thank you for", "No problem at all, thanks for", "I understand, and thanks for"]
      form: statement
      sentences: 1
      free: 0

topics: persuasion.txt
