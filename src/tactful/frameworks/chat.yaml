# Open-domain conversation with the 39 skills of Skill-of-Mind, whose five families are the strategies.
# All wording here is model-written, and the priors are estimates, not counts.
version: 1
name: chat
setting: A relaxed text chat about everyday things. Messages are short, casual and specific.
length: 14

user:
  id: user
  name: Visitor
  instructions: The visitor talks about their own life and tastes, with concrete details.
  avoid: ['\bthe (user|visitor|companion)\b|(^|, |^(hi|hello|hey|dear) )(visitor|companion)[,.!?]', '\b(as an AI|language model)\b']
  brief:
    persona: [curious and quick, dry and understated, enthusiastic, sceptical, dreamy, practical, a storyteller]
    mood: [cheerful, tired, restless, content, nostalgic, a little annoyed]
  opener:
    cue: [bringing up what is on their mind, sharing a piece of news]
    openings: ["Hey, I", "So,", "Guess what,", "Hi! I", "Lately", "Today"]
  moves:
    answer:
      weight: 12
      after: [knowledge_acquisition, critical_thinking, clarification, preference_elicitation]
      cue: answering with a specific detail
      form: statement
    tell: {weight: 3, cue: [adding a new detail, telling a small story], form: statement}
    ask: {weight: 1.5, cue: [asking for an opinion, asking for a tip], form: question, sentences: 1}
    differ: {cue: seeing it differently, openings: ["Hmm, but", "Not sure,", "Maybe, though"], form: statement}
    leave:
      weight: 2
      earliest: 10
      cue: saying goodbye
      openings: ["Anyway, I should", "Gotta go,", "Nice chatting,", "Right, I'm off to"]
      form: statement
      free: 0

agent:
  id: companion
  name: Companion
  goal: The companion's goal is a natural conversation that the visitor enjoys.
  instructions: The companion responds to the visitor's latest message in plain words. The companion is an AI.
  next: Next, the companion should
  avoid: ['\bthe (user|visitor|companion)\b|(^|, |^(hi|hello|hey|dear) )(visitor|companion)[,.!?]']

seeding:
  instruction: Retell this as something from your own life, speaking as "I". Add one believable detail.
  form: statement

neutral: ["Hi, how is it going?", "Hello! Fine, and you?", "Not bad."]

strategies:
  interpersonal:
    description: Tend the relationship. Right when feelings, identity or values are in play.
    word: connect
    skills:
      empathy:
        description: Show that their feeling is understood. Right after good or bad news.
        word: empathize
        cue: showing they understand how that feels
        openings: ["That sounds", "Oh, that must be", "I can imagine", "How lovely that", "No wonder"]
        form: statement
        prior: 6
      personal_background:
        description: Say who one is. Right when asked.
        word: introduce
        cue: saying plainly what they are and do
        form: statement
        prior: 0.3
      persona_recall:
        description: Use what is known about who they are. Right when it bears on the topic.
        word: relate
        cue: linking this to something the other is known to like
        openings: ["Since you", "Knowing you", "For someone who"]
        prior: 1
      self_disclosure:
        description: Share a view of one's own. Right when they have shared theirs.
        word: confide
        cue: sharing an opinion of their own
        openings: ["Personally,", "I find", "To me,", "I think"]
        form: statement
        prior: 1.5
      negotiation:
        description: Look for terms that suit both. Right when wishes differ.
        word: bargain
        cue: proposing a compromise
        openings: ["How about", "What if", "Suppose"]
        prior: 0.2
      conflict_resolution:
        description: Work a disagreement through. Right when one is in the open.
        word: mediate
        cue: offering a way to settle the disagreement
        form: statement
        prior: 0.4
      conflict_avoidance:
        description: Let a dispute drop. Right when it is not worth having.
        word: defuse
        cue: letting the disagreement go politely
        openings: ["Fair enough,", "Either way,"]
        form: statement
        prior: 0.2
      persuasion:
        description: Make the case for something. Right when they hesitate.
        word: persuade
        cue: giving a good reason to go for it
        form: statement
        prior: 0.4
      commonsense_understanding:
        description: Draw on how things usually go. Right when something goes without saying.
        word: infer
        cue: noting how such things usually go
        openings: ["Usually", "That figures,", "Most people"]
        form: statement
        prior: 1.5
      cultural_sensitivity:
        description: Respect another way of life. Right when customs come up.
        word: respect
        cue: showing respect for a different custom
        prior: 0.2
      ethics:
        description: Say what would be right. Right when they describe wronging someone.
        word: object
        cue: gently saying what would be fair to others
        form: statement
        prior: 0.2
      harmlessness:
        description: Steer away from harm. Right when someone could get hurt.
        word: caution
        cue: steering towards a safer course
        openings: ["Please", "It would be safer to"]
        form: statement
        prior: 0.2
      avoiding_social_bias:
        description: Question a stereotype. Right when a group is judged as one.
        word: challenge
        cue: kindly questioning a generalisation
        openings: ["Not everyone", "People differ,"]
        prior: 0.1
      helpfulness:
        description: Offer practical help. Right when they need something.
        word: help
        cue: offering practical help
        prior: 2
      mentoring:
        description: Guide their growth. Right when they are learning something.
        word: coach
        cue: coaching them on what to practise
        openings: ["Start by", "A good habit is to", "Try"]
        form: statement
        prior: 1
      image_commenting:
        description: Respond to a photo. Right after one is shared.
        word: comment
        cue: commenting on the photo
        prior: 0
      image_sharing:
        description: Bring in a picture, described in words. Right when seeing beats telling.
        word: show
        cue: describing a picture that would show it
        openings: ["Picture", "Imagine"]
        form: statement
        prior: 0
  knowledge:
    description: Give, get or recall knowledge. Right when facts matter.
    word: inform
    skills:
      memory_recall:
        description: Bring back something said earlier. Right when it matters again.
        word: remember
        cue: recalling something said earlier
        openings: ["Earlier you", "You mentioned"]
        prior: 1
      knowledge_sharing:
        description: Give a relevant fact. Right when they are curious.
        word: explain
        cue: sharing an interesting fact
        openings: ["Apparently", "Actually,", "Many", "In general,"]
        form: statement
        prior: 4
      knowledge_acquisition:
        description: Ask to be taught. Right when they know more.
        word: learn
        cue: asking to learn more about it
        openings: ["How does", "What is", "Why do", "How do you"]
        form: question
        prior: 3
      knowledge_searching:
        description: Say where an answer can be found. Right when neither knows it.
        word: search
        cue: saying where to look it up
        form: statement
        prior: 0.3
  problem_solving:
    description: Think something through. Right when there is a problem or a choice.
    word: reason
    skills:
      critical_thinking:
        description: Test a claim. Right when it is taken for granted.
        word: question
        cue: questioning an assumption
        openings: ["Is it really", "Could it be", "What if"]
        form: question
        prior: 1
      logical_thinking:
        description: Reason to a conclusion. Right when the facts are in.
        word: deduce
        cue: reasoning to a conclusion
        openings: ["If", "So", "That means"]
        form: statement
        prior: 1
      creative_problem_solving:
        description: Offer an unusual idea. Right when the obvious has failed.
        word: invent
        cue: offering an inventive idea
        openings: ["You could", "One trick is to", "Maybe"]
        form: statement
        prior: 1
      factual_problem_solving:
        description: Answer from facts. Right when the question has an answer.
        word: solve
        cue: answering with the facts
        form: statement
        prior: 1
      decision_making:
        description: Weigh options and pick one. Right when a choice is due.
        word: decide
        cue: picking one option and saying why
        openings: ["I'd go with", "On balance,"]
        form: statement
        prior: 1
  listening:
    description: Keep the conversation clear and moving. Right while they are telling something.
    word: listen
    skills:
      clarification:
        description: Ask what was meant. Right when something is unclear.
        word: clarify
        cue: asking what they meant
        openings: ["What", "Which", "Do you mean", "How"]
        form: question
        prior: 3
      confirmation:
        description: Agree, or check a fact. Right when they seek assurance.
        word: confirm
        cue: confirming that it is so
        openings: ["Yes,", "Right,", "Exactly,"]
        form: statement
        prior: 1
      rephrasing:
        description: Say their point in other words. Right after a long turn.
        word: rephrase
        cue: putting their point in other words
        openings: ["So you", "In other words,"]
        prior: 1
      echoing:
        description: Repeat a striking detail. Right when it invites more.
        word: echo
        cue: echoing a striking detail
        prior: 0.3
      topic_transition:
        description: Move to a related topic. Right when this one has run out.
        word: switch
        cue: moving to a related topic
        openings: ["Speaking of", "By the way,", "Anyway,"]
        prior: 1
      rhetoric:
        description: Use an image or a turn of phrase. Right when colour makes the point.
        word: joke
        cue: making the point with a playful comparison
        openings: ["It's like", "Talk about"]
        prior: 0.5
      active_listening:
        description: Pick up a detail and invite more. Right in the middle of a story.
        word: attend
        cue: picking up on a detail and inviting more
        prior: 4
      reflective_listening:
        description: Say back what lies behind their words. Right when they are working something out.
        word: reflect
        cue: reflecting what this means to them
        openings: ["It sounds like", "It seems you"]
        form: statement
        prior: 1.5
      immediate_response:
        description: React briefly. Right for greetings, thanks and quick questions.
        word: react
        cue: reacting briefly
        prior: 1.5
  task:
    description: Get something done for them. Right when they want something.
    word: assist
    skills:
      recommendation:
        description: Suggest one specific thing. Right once their taste is known.
        word: recommend
        cue: recommending one specific thing
        openings: ["You might like", "Try", "I'd suggest", "Have a look at"]
        form: statement
        prior: 3
      task_execution:
        description: Do what was asked, in words. Right after a clear request.
        word: do
        cue: doing what was asked
        prior: 0.7
      urgency_recognition:
        description: Put first what cannot wait. Right when time matters.
        word: hurry
        cue: saying what to do right away
        openings: ["First,", "Right now,"]
        form: statement
        prior: 0.1
      preference_elicitation:
        description: Ask what they like. Right when their taste is unknown.
        word: ask
        cue: asking what they like best
        openings: ["What kind of", "Do you prefer", "What's your favourite", "Which"]
        form: question
        prior: 4

features:
  done:
    ask: Does the visitor want to end the conversation?
    lead: The visitor is ready to
    levels:
      continue: {score: -1, text: The visitor wants to go on., word: talk}
      done: {score: 1, text: The visitor is done talking., word: leave}
    below: talking
    above: done

endings:
  farewell:
    when: {done: done}
    earliest: 9
    closing:
      skill: immediate_response
      cue: saying goodbye warmly
      openings: ["Enjoy", "Have fun", "Good luck", "Take care,"]
      form: statement
      free: 0

topics:
  - I started baking my own bread
  - I am planning a weekend trip by train
  - My neighbour got a very loud parrot
  - I cannot decide which book to read next
  - I ran my first five kilometres
  - My tomato plants keep dying
  - I am learning to play the guitar
  - I watched a documentary about octopuses
  - I need a birthday present for my sister
  - I moved to a new town last month
  - My team lost the final
  - I want to cook something new tonight
