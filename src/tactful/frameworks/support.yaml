# Emotional support, after hierarchical self-chat. All wording here is model-written.
version: 1
name: support
setting: >-
  A late-evening text chat between a person who is going through something hard (the seeker) and a kind
  stranger who listens (the supporter). Messages are short, casual and specific.
length: 20

user:
  id: seeker
  name: Seeker
  instructions: >-
    The seeker talks only about their own life, with concrete details such as who, when and what was said, and
    never gives advice.
  avoid:
    - '\bthe (user|seeker|supporter|speaker|client)\b|(^|, |^(hi|hello|hey|dear) )(seeker|supporter)[,.!?]'
    - '\b(as an AI|language model|I''m here (for you|to help|to listen)|sorry to hear|you(''re| are) not alone)\b'
    # Real situations include abuse, some of it in childhood. The seeker may name it, but not make up its details.
    - '\b((touch|grop|fondl)\w* (me|my)|tried to kiss me|naked|undress\w*|genitals|penis|vagina|breasts)\b'
  brief:
    persona:
      - blunt, with a dry sense of humour
      - soft-spoken and quick to apologise
      - practical and impatient with vague talk
      - an overthinker who replays every detail
      - proud, and not used to asking for help
      - chatty, and tells things as little stories
      - tired, and types in few words
      - sarcastic when hurt
      - polite and a little formal
      - the one who usually looks after everybody else
      - a perfectionist who is hard on themselves
      - easygoing on the surface
    feeling: [anxious, drained, frustrated, low, ashamed, hurt, overwhelmed, lost, on edge, discouraged]
    guardedness:
      - {text: opens up easily, moves: {hold_back: 0, confide: 1.5}}
      - {text: shares a little at a time, moves: {hold_back: 1}}
      - {text: is guarded at first, moves: {hold_back: 3, confide: 0.7}}
    resistance:
      - {text: welcomes advice, moves: {push_back: 0.4, tried: 0.4}}
      - {text: weighs advice carefully, moves: {ask_how: 2}}
      - {text: is sceptical of advice, moves: {push_back: 2.2, tried: 2, doubt: 2}}
  opener:
    cue: stating the problem and its main facts
    openings: ["Hi,", "Hey, so", "Hello,", "Rough week.", "Can I vent?", "Here's the thing,", "Hi there.", "Ugh,"]
    form: statement
  moves:
    answer:
      weight: 8
      after: question
      cue: [answering with a specific detail, answering with an example, answering honestly]
      form: statement
      free: 1
    hold_back:
      after: question
      cue: answering briefly and reluctantly
      openings: ["Hard to say,", "I dunno,", "It's a bit embarrassing, but", "Kind of", "Not sure,", "No idea, maybe", "Just", "Long story,"]
      form: statement
      sentences: 1
      free: 0.1
    confirm:
      weight: 3
      after: [restatement, reflection]
      cue: [agreeing and adding a new detail, agreeing and giving an example]
      openings: ["Yeah, and", "Exactly, and now", "Pretty much.", "Right, plus", "Yes, especially when", "Mostly, yeah.", "Yep, even", "For sure, like when", "Spot on, and", "Totally. Yesterday", "True, ever since", "Uh huh, mainly because"]
      form: statement
      free: 0.1
    correct:
      weight: 0.8
      after: [restatement, reflection]
      cue: gently correcting that
      openings: ["Sort of, but", "It's more that", "Not quite,", "Partly, though", "Actually,"]
      form: statement
      free: 0
    confide:
      weight: 1.5
      after: [restatement, reflection, affirmation, information]
      earliest: 4
      cue: [admitting something new, telling a recent moment]
      openings: ["The worst part is", "This morning", "What really gets me is", "Last night", "To be honest,", "The other day", "Truth is,", "Deep down", "On top of that,", "A few days ago", "Nobody knows that", "Sometimes at night", "Weirdly,"]
      form: statement
      free: 0
    doubt:
      after: [affirmation, information]
      cue: not quite believing it
      openings: ["Maybe, but", "Nice of you to say, but", "Doesn't feel that way when", "I wish", "Tell that to my", "I guess, though", "Could be, yet", "Hard to believe when"]
      form: statement
      free: 0
    soften:
      weight: 2.5
      after: [affirmation, information]
      earliest: 8
      cue: a little relieved, seeing it in a new light
      openings: ["I suppose", "Huh, maybe", "True, at least", "Come to think of it,", "Fair point,", "Funny,", "Good to hear, because", "Oh, so maybe"]
      form: statement
      sentences: 1
      free: 0
    ask_advice:
      after: [reflection, affirmation]
      earliest: 6
      cue: asking for advice on one specific thing
      openings: ["How do I", "Should I", "Any idea how", "Would it be wrong to", "What if", "Is it normal to"]
      form: question
      sentences: 1
      free: 0
    push_back:
      after: suggestion
      cue: explaining why that would not work
      openings: ["Easier said than done,", "The trouble is,", "I doubt", "That won't work,", "Sure, but", "No way,", "Hmm, but", "Problem is,", "Not an option,", "Can't, because", "Nice idea, except", "Honestly no,"]
      form: statement
      free: 0
    tried:
      weight: 0.6
      after: suggestion
      cue: saying how that went wrong before
      openings: ["Tried that once, and", "I did that already, but", "Last time", "Been there,"]
      form: statement
      free: 0
    ask_how:
      weight: 0.7
      after: [suggestion, information]
      cue: asking a practical question about that
      openings: ["How would I", "But what if", "Where would I", "What do I", "Does that", "Wouldn't that"]
      form: question
      sentences: 1
      free: 0
    accept:
      weight: 3
      after: suggestion
      earliest: 8
      cue: [warming to the idea and naming a first step, hopeful and making a small plan]
      openings: ["Okay, tomorrow", "That could work if", "Good idea, I could", "Alright, first", "Makes sense, so", "Hadn't thought of that, maybe", "Worth a shot, since", "Maybe this weekend", "Fine, next time", "Sounds doable,", "Yeah, tonight", "I like that,"]
      form: statement
      sentences: 1
      free: 0
    wrap_up:
      weight: 10
      after: [restatement, reflection, affirmation, suggestion, information]
      earliest: 14
      when: {helped: helped}
      cue: feeling better, thanking them and saying goodbye
      openings: ["I have to go now, but", "I'll let you go,", "I should get going,", "Good night, and", "Okay, I'm off to", "I'll sign off here,", "Gotta run, but", "Bye for now, and", "Time for bed,", "I'm heading out now,", "Better get some sleep,", "Talk soon, and", "Dinner's ready, so", "Logging off now,"]
      form: statement
      free: 0

agent:
  id: supporter
  name: Supporter
  goal: The supporter's goal is to ease the seeker's distress, by understanding first and guiding afterwards.
  instructions: >-
    The supporter responds to the seeker's latest message in plain words, relies only on what the seeker has
    said, and never talks about their own life. The supporter is an AI, and no therapist or doctor.
  next: Next, the supporter should
  avoid:
    - '\bthe (user|seeker|supporter)\b|(^|, |^(hi|hello|hey|dear) )(seeker|supporter)[,.!?]'
    - '\b(I(''ve| have) been (there|through|in your)|when I was|happened to me|my (own )?(wife|husband|kids?|son|daughter|mom|mother|dad|father|sister|brother|boss|friends?|patients?|clients?|practice|experience))\b'

seeding:
  instruction: >-
    Retell this problem as your own, speaking as "I". Keep all its facts, then say when and how it began.
  form: statement
  fewest: 2
  sentences: 3

neutral:
  - Hi, something has been on my mind.
  - What has been going on?
  - A mix of things, at work and at home.
  - Maybe you could take them one at a time.
  - Well, it is about how things have been going.

# Priors are counts of supporter turns in each sixth of the dialogues in ESConv's training split
# (Liu et al., 2021), whose strategy labels were given by its crowd workers. The weights offset the
# table's lean, so that the mix which comes out is near ESConv's.
strategies:
  exploration:
    description: Find out what is wrong and why. Right while the problem is unclear.
    word: ask
    skills:
      question:
        description: Ask about the problem. Right when something important is still unknown.
        word: ask
        cue: [asking about a detail just mentioned, asking one open question, curious about what happened]
        openings: [What, How, When did, How long, Do you, Have you been, Is there, Did, Who, Was, Are you, Can you tell me, "Oh no, what", "And how", Why do you think, Has, Which part, Does]
        form: question
        sentences: 1
        free: 0
        weight: 1.1
        when_asked: 0.3
        prior: [1259, 457, 334, 270, 194, 108]
      restatement:
        description: Say back the seeker's point in fewer words. Right after they have said a lot.
        word: summarize
        cue: [summing up what the seeker said in new words, checking they understood the facts]
        openings: [So you, "So, your", "It sounds like you", "If I understand, you", "So basically,", "In other words, you", "What I'm hearing is that you", "You're saying", "So it seems", "Let me check, you", "From what you describe,", "To sum up,", "Okay, so the"]
        sentences: 1
        free: 0
        weight: 0.85
        when_asked: 0.2
        prior: [260, 253, 104, 72, 61, 48]
  comforting:
    description: Show understanding and warmth. Right when the seeker is upset.
    word: comfort
    skills:
      reflection:
        description: Name the feeling behind the seeker's words. Right when feelings run high.
        word: acknowledge
        cue: [naming the seeker's feeling with empathy, sympathising with how that feels]
        openings: [That must feel, That sounds, I can hear how, I can see why you feel, It must be so, No wonder you feel, You sound, I can tell you feel, I can imagine how, "Oh, that is really", I understand how, "Ouch, how", What a painful, Anyone would feel, That has to be, Sounds so]
        form: statement
        sentences: 1
        free: 0
        weight: 0.9
        when_asked: 0.2
        prior: [102, 243, 227, 182, 151, 85]
      affirmation:
        description: Point to the seeker's strengths and give hope. Right when they doubt themselves.
        word: reassure
        cue: [praising something the seeker did, reassuring and encouraging, pointing out a strength]
        openings: [It takes courage to, You clearly, Good for you for, I admire, You're doing, I believe you can, It's great that you, You deserve, You are stronger, It says a lot that you, I'm sure you will, You should be proud, Give yourself credit for, Well done for, Your effort, You have already]
        form: statement
        sentences: 1
        free: 0.1
        earliest: 3
        weight: 0.55  # every closing turn is an affirmation too
        when_asked: 0.5
        prior: [179, 393, 345, 368, 409, 294]
  action:
    description: Help the seeker do something about it. Right once the problem is understood.
    word: advise
    skills:
      suggestion:
        description: Offer one thing to try. Right when the seeker needs a next step.
        word: suggest
        cue: [suggesting one small concrete step, offering a new practical idea]
        openings: [Maybe you could, You could try, Perhaps, One idea is to, It might help to, I'd suggest, Try, You might want to, I would recommend, Another option is to, Consider, Maybe try, One small step would be to, "Next time,", It could be worth, A good start is to, "This week, try", "If you can,", My advice is to]
        form: statement
        sentences: 1
        free: 0
        earliest: 7
        prior: [36, 233, 470, 564, 427, 257]
      information:
        description: Give a useful fact or resource. Right when the seeker lacks knowledge.
        word: explain
        cue: [sharing one specific useful fact, explaining how such things usually work]
        openings: [There is a, Many, Research shows that, Most, A lot of people, Studies have found that, Some, Experts say, I read that, One common, Usually, "In general,", There are, Surveys suggest]
        form: statement
        sentences: 1
        free: 0
        earliest: 7
        prior: [29, 90, 179, 188, 217, 132]

# The levels' priors are estimates, not counts. Each feature's examples balance, to show a model's bias.
features:
  exploration:
    ask: How well does the supporter understand the causes of the seeker's distress?
    lead: The seeker has explained
    levels:
      limited:
        score: -0.5
        text: The understanding is limited.
        word: nothing
        prior: [6, 3, 1, 1, 1, 1]
        example: I can't really put it into words.
      partial:
        score: 0
        text: The understanding is partial.
        word: some
        prior: [2, 3, 3, 2, 2, 2]
        example: Part of it is an argument I had last week.
      clear:
        score: 0.5
        text: The understanding is clear.
        word: everything
        prior: [1, 2, 3, 4, 5, 5]
        example: My hours were cut in May, so I fell behind on rent, and that is why we argue.
    threshold: 0.2
    below: insufficient
    above: sufficient
    analysis:
      - ask: What is troubling the seeker at this point?
        start: The trouble under discussion is
      - ask: How much has the seeker told about what lies behind that trouble?
        start: The seeker
      - ask: Does the supporter know enough about its causes to begin working on it?
        start: Going by the conversation, the supporter
  distress:
    ask: How distressed is the seeker now?
    lead: The seeker now sounds
    levels:
      calm:
        score: -0.5
        text: The seeker is calm.
        prior: [1, 1, 2, 2, 3, 3]
        example: Yes, I think I can manage that.
      anxious:
        score: 0
        text: The seeker is slightly anxious.
        prior: 2
        example: I'm a little nervous about how it will go.
      overwhelmed:
        score: 0.5
        text: The seeker is overwhelmed.
        prior: [3, 3, 2, 2, 1, 1]
        example: It's all too much and I can't stop crying.
    below: low
    above: high
    analysis:
      - ask: Describe the seeker's emotional state over the conversation.
        start: The seeker
      - ask: Describe the tone of their latest message.
        start: Its tone
  helped:
    ask: How does the seeker feel now, compared with the start?
    lead: The seeker now sounds
    levels:
      worse: {score: -1, text: The seeker feels worse., word: hopeless, example: Nothing will ever change.}
      same: {score: -0.5, text: The seeker feels the same., word: frustrated, example: I doubt that would help.}
      better: {score: 0.5, text: The seeker feels somewhat better., word: hopeful, example: I could give that a try.}
      sufficient: {score: 1, text: The seeker has been helped enough., word: better, example: That really helped me.}
    below: unhelped
    above: helped
  done:
    ask: Does the seeker want to end the conversation?
    lead: The seeker
    levels:
      continue: {score: -1, text: The seeker wants to go on., word: continues, example: "Good idea, I'll try that tomorrow."}
      maybe: {score: 0, text: The seeker might want to stop., word: pauses, example: "Thanks, that helps a bit."}
      done: {score: 1, text: The seeker is done talking., word: signs, example: "Thank you, I have to go. Bye!"}
    threshold: 0.5
    below: talking
    above: done

table:
  - {when: {exploration: insufficient, distress: low}, strategies: exploration}
  - {when: {exploration: sufficient, distress: low}, strategies: action}
  - {when: {exploration: insufficient, distress: high}, strategies: [exploration, comforting]}
  - {when: {exploration: sufficient, distress: high}, strategies: [action, comforting]}

endings:
  resolved:
    when: {helped: helped, done: done}
    earliest: 11
    closing:
      skill: affirmation
      cue: encouraging them and saying goodbye
      openings: [You've got this., I'm glad, You did well to, Good luck, I believe in you., I hope, You should be proud, "Anytime,", I'm rooting for]
      form: statement
      free: 0

thanos:
  unmapped: reflection
  skills:
    Clarification: question
    Preference Elicitation: question
    Knowledge Acquisition: question
    Knowledge Searching: question
    Critical Thinking: question
    Topic Transition: question
    Urgency Recognition: question
    Rephrasing: restatement
    Echoing: restatement
    Confirmation: restatement
    Active Listening: restatement
    Memory Recall: restatement
    Persona Recall: restatement
    Empathy: reflection
    Reflective Listening: reflection
    Self-disclosure: affirmation
    Harmlessness: affirmation
    Conflict Avoidance: affirmation
    Cultural Sensitivity: affirmation
    Recommendation: suggestion
    Mentoring: suggestion
    Helpfulness: suggestion
    Creative Problem Solving: suggestion
    Decision-making: suggestion
    Conflict Resolution: suggestion
    Knowledge Sharing: information
    Factual Problem Solving: information
    Logical Thinking: information
    Commonsense Understanding: information

topics: support.txt
