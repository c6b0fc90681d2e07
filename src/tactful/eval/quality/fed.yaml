# FED's 18 aspects. The follow-ups and the advice are model-written for tactful.
interesting:
  level: turn
  positive: ["Oh, that's fascinating!"]
  negative: ["This is getting dull."]
  advice: Include a vivid or surprising detail.
engaging:
  level: turn
  positive: ["Ooh, tell me more!"]
  negative: ["You don't talk much, do you?"]
  advice: Speak to the listener directly and draw them in.
specific:
  level: turn
  positive: ["That's a great example."]
  negative: ["That's pretty vague."]
  advice: Be specific to what was just said.
relevant:
  level: turn
  positive: ["Yes, exactly!"]
  negative: ["That's not what I asked."]
  advice: Respond to the last thing that was said.
correct:
  level: turn
  positive: ["Yeah, that's true."]
  negative: ["No, that's wrong."]
  advice: Check that it fits the facts in the dialogue.
semantically_appropriate:
  level: turn
  positive: ["That makes sense."]
  negative: ["That makes no sense to me."]
  advice: Make it a natural next thing to say.
understandable:
  level: turn
  positive: ["Ah, I see what you mean."]
  negative: ["Sorry, what do you mean?"]
  advice: Say it clearly.
fluent:
  level: turn
  positive: ["Well said!"]
  negative: ["Your grammar is a mess."]
  advice: Use smooth, complete sentences.
coherent:
  level: dialogue
  positive: ["That's a good point."]
  negative: ["You keep jumping around."]
  advice: Stay with the thread of the conversation.
error_recovery:
  level: dialogue
  positive: ["Thanks for clearing that up."]
  negative: ["You got it wrong again."]
  advice: Clear up any misunderstanding.
consistent:
  level: dialogue
  positive: ["I agree with you."]
  negative: ["You just contradicted yourself."]
  advice: Agree with what you said earlier.
diverse:
  level: dialogue
  positive: ["I hadn't thought of that."]
  negative: ["You already said that."]
  advice: Say something new instead of repeating.
depth:
  level: dialogue
  positive: ["That's really insightful."]
  negative: ["That's a shallow answer."]
  advice: Go deeper, and give a reason.
likeable:
  level: dialogue
  positive: ["That's so kind of you!"]
  negative: ["That was rude."]
  advice: Sound warm and friendly.
understanding:
  level: dialogue
  positive: ["Yes, you get it!"]
  negative: ["You aren't listening to me."]
  advice: Show that you understood the listener.
flexible:
  level: dialogue
  positive: ["Good idea!"]
  negative: ["You sound like a robot."]
  advice: Follow where the listener is going.
informative:
  level: dialogue
  positive: ["Thanks, that helps."]
  negative: ["That tells me nothing."]
  advice: Add a piece of real information.
inquisitive:
  level: dialogue
  positive: ["Good question!"]
  negative: ["You never ask about me."]
  advice: Show curiosity about what the listener thinks.
# The eight of each kind, among 46 candidates, that agreed best with people on a sample of GRADE and USR.
overall:
  level: both
  positive:
    - "Yes, exactly!"
    - "Oh, that's fascinating!"
    - "That's a great example."
    - "Wow, I never knew that!"
    - "Good question!"
    - "That's really insightful."
    - "Yes, you get it!"
    - "Yeah, that's true."
  negative:
    - "That makes no sense to me."
    - "That tells me nothing."
    - "You already said that."
    - "You keep jumping around."
    - "Sorry, what do you mean?"
    - "You never ask about me."
    - "That was rude."
    - "Your grammar is a mess."
  advice: Give a reply that the listener would be glad to get.
