# yaml-language-server: $schema=framework.schema.json
# Haggling over a second-hand item. All wording here is model-written, and the priors are estimates.
version: 1
name: negotiation
setting: >-
  A text chat on a second-hand marketplace, between a buyer who wants a lower price and the seller who owns the
  item. Messages are short and friendly, and name prices in whole dollars.
length: 12

user:
  id: buyer
  name: Buyer
  instructions: >-
    The buyer does not own the item. The buyer starts low, raises the offer a little at a time, and keeps their
    limit secret.
  avoid:
    - '\bthe (user|buyer|seller)\b|(^|, |^(hi|hello|hey|dear) )(buyer|seller)[,.!?]'
    - '\b(as an AI|language model|I''m (selling|asking \$)|I(''ll| can| will) sell|my (secret )?limit)'
    - '\bnever pays?\b|\$\d+ first\b'  # the private brief, read aloud
    - '\d\.\d+\.\d'
  brief:
    manner: [brisk and businesslike, chatty, polite but firm, suspicious of listings, cheerful, a student on a budget]
    patience:
      - {text: needs it this week, moves: {accept: 2.5, walk_away: 0.2}}
      - {text: is in no hurry, moves: {ask: 1.5}}
      - {text: enjoys haggling, moves: {raise: 2, find_fault: 2, accept: 0.6}}
      - {text: has another listing in mind, moves: {walk_away: 3, compare: 3}}
  opener:
    cue: asking about the item by name
    openings: ["Hi, is the", "Hello, do you still have the", "Hey, how old is the", "Hi there, what condition is the", "Morning, is your"]
    form: question
    sentences: 1
    free: 0
  moves:
    answer:
      weight: 8
      after: ask_need
      cue: answering why they want it
      form: statement
      sentences: 1
      free: 1
    ask:
      after: describe
      cue: asking one more thing about the item
      openings: ["Does it", "Are there any", "How often", "Has it ever", "Why are you"]
      form: question
      sentences: 1
      free: 0
    offer:
      weight: 3
      after: [describe, justify]
      cue: offering a price under the asking price
      openings: ["Would you take", "Could you do", "How about", "Would you let it go for", "Any chance you'd accept"]
      form: question
      sentences: 1
      free: 0
    find_fault:
      after: [justify, hold_firm]
      cue: naming a drawback of the item, to lower the price
      openings: ["But it's not new,", "The thing is, it's", "My worry is", "Still, it has"]
      form: statement
      sentences: 1
      free: 0
    compare:
      weight: 0.5
      after: [justify, hold_firm, counter]
      cue: mentioning a cheaper listing
      openings: ["I saw a similar one for", "Someone else is selling one for", "They usually go for"]
      form: statement
      free: 0
    raise:
      weight: 3
      after: [counter, hold_firm, sweeten]
      cue: offering a little more than before
      openings: ["I could go up to", "I can stretch to", "Meet me at", "I'll raise my offer to", "Hmm, I can pay"]
      form: statement
      free: 0
    accept:
      weight: 4
      after: [counter, sweeten, hold_firm]
      earliest: 8
      cue: agreeing to the seller's latest price
      openings: ["Okay, I'll take it for", "Deal, I'll pay", "Alright, I can do", "Fine, let's say"]
      form: statement
      free: 0
    settle:
      after: agree
      cue: pleased, and arranging to collect it
      openings: ["Great, I can pick it up", "Perfect, I'll come by", "Thanks, I'll bring cash", "Wonderful, I can collect it"]
      form: statement
      sentences: 1
      free: 0
    walk_away:
      after: [counter, hold_firm, justify]
      earliest: 8
      cue: politely giving up on the purchase
      openings: ["Sorry, that's too much for me,", "I'll have to pass,", "No thanks, I'll keep looking", "That's over my budget, so"]
      form: statement
      sentences: 1
      free: 0

agent:
  id: seller
  name: Seller
  goal: The seller's goal is a sale at a good price, reached honestly.
  instructions: >-
    The seller answers the buyer's latest message, is honest about the item, comes down in price a little at a
    time, and keeps their lowest price secret.
  next: Next, the seller should
  avoid:
    - '\bthe (user|buyer|seller)\b|(^|, |^(hi|hello|hey|dear) )(buyer|seller)[,.!?]'
    - '\bI(''ll| can| will| could) (pay|buy)\b'
    - '\b(my (lowest|minimum|floor)|lowest I|no less than)\b'
    - '\bnever sells?\b|\$\d+ first\b'  # the private brief, read aloud
    - '\d\.\d+\.\d'

# The listing is used word for word, since a small model that retells it changes the prices.
seeding:
  shared: true

neutral:
  - Hi, I saw your listing.
  - Hello.
  - I was just looking at it.

strategies:
  present:
    description: Learn what the buyer needs and show what the item is worth. Right before any offer.
    word: describe
    skills:
      ask_need:
        description: Ask what the buyer wants the item for. Right at the start.
        word: ask
        cue: answering, then asking what the buyer needs it for
        form: question
        openings: ["What would you use", "Are you buying it for", "Have you had", "What are you looking for"]
        free: 0
        sentences: 1
        earliest: 3
        prior: [1, 0.7, 0, 0]
      describe:
        description: Give a fact about the item. Right when the buyer has asked about it.
        cue: [answering with a fact about the item, describing its condition honestly]
        form: statement
        free: 1
        prior: [6, 1, 0.1, 0.1]
  defend:
    description: Keep the price up. Right when the buyer's offer is far too low.
    word: refuse
    skills:
      justify:
        description: Give a reason why the price is fair. Right when the buyer doubts its worth.
        word: explain
        cue: giving one reason why the price is fair
        openings: ["The price is fair because", "Keep in mind that it", "A new one costs", "It's worth more, since", "Remember, it comes"]
        form: statement
        sentences: 1
        free: 0
        earliest: 3
        prior: [1, 2, 1, 0.5]
      hold_firm:
        description: Politely turn an offer down. Right when it is too low.
        word: decline
        cue: politely turning that price down
        openings: ["Sorry, that's too low", "I can't accept that, since it", "I'd rather not go that low", "That's a bit too far under"]
        form: statement
        free: 0
        earliest: 3
        prior: [0.5, 2, 1.5, 1]
  bargain:
    description: Move towards a deal. Right once the buyer has made a serious offer.
    word: compromise
    skills:
      counter:
        description: Name a price between the two sides' last prices. Right when they are apart.
        word: offer
        cue: making their next planned counter-offer
        openings: ["I could come down to", "I can do", "Let's meet at", "I'd let it go for", "I can drop it to"]
        form: statement
        free: 0
        earliest: 3
        prior: [1, 4, 4, 3]
      sweeten:
        description: Add an extra in place of a lower price. Right when the talks are stuck.
        word: add
        cue: offering a small extra to close the sale
        openings: ["I'll throw in", "I can deliver it", "If you collect it today, I'll", "I can include"]
        form: statement
        sentences: 1
        free: 0
        earliest: 5
        prior: [0, 1, 2, 2]
      agree:
        description: Accept the buyer's latest offer. Right when it is close to the seller's own.
        word: accept
        cue: accepting the buyer's latest price
        openings: ["Alright, it's yours for", "Okay, I'll take", "Deal, I accept", "That works, so it's"]
        form: statement
        free: 0
        earliest: 7
        prior: [0, 0.3, 1.5, 5]
      wrap_up:
        description: Thank the buyer and end the chat. Right only once they have decided.
        word: thank
        cue: thanking the buyer
        openings: ["Thanks for", "Thank you,"]
        form: statement
        sentences: 1
        earliest: 9
        prior: 0

features:
  stage:
    ask: Has the buyer made an offer?
    lead: The buyer is now
    levels:
      browsing:
        score: -1
        text: The buyer is only asking about the item.
        word: asking
        prior: [5, 1, 1, 1]
        example: What colour is it?
      offering:
        score: 1
        text: The buyer is haggling over the price.
        word: negotiating
        prior: [1, 4, 6, 6]
        example: Could you lower the price a bit?
    below: browsing
    above: haggling
    analysis:
      - ask: What has the buyer asked or offered so far?
        start: The buyer
  gap:
    ask: How near is the buyer's offer to the seller's price?
    lead: The two prices are
    levels:
      far:
        score: -1
        text: The prices are far apart.
        prior: [3, 2, 1, 1]
        example: I would pay a third of that at most.
      close:
        score: 1
        text: The prices are close.
        prior: [1, 2, 3, 4]
        example: We are only five dollars apart.
    below: wide
    above: narrow
    analysis:
      - ask: What price did each side name last?
        start: The seller's last price was

table:
  - {when: {stage: browsing}, strategies: present}
  - {when: {gap: wide}, strategies: [defend, bargain]}
  - {strategies: bargain}

endings:
  deal:
    after: [accept, settle]
    closing:
      skill: wrap_up
      cue: confirming the sale and the handover
      openings: ["Great, see you", "Sold! You can pick it up", "Perfect, I'll have it ready", "Thanks, I'll send you the address"]
      form: statement
      sentences: 1
      free: 0
  no_deal:
    after: walk_away
    closing:
      skill: wrap_up
      cue: saying goodbye with no hard feelings
      openings: ["No problem,", "Understood, good luck", "Fair enough, thanks for", "That's okay, let me know"]
      form: statement
      sentences: 1
      free: 0

topics: negotiation.txt
