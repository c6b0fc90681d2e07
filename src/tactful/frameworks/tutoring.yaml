# yaml-language-server: $schema=framework.schema.json
# One-to-one tutoring on a misconception. All wording here is model-written, and the priors are estimates.
version: 1
name: tutoring
setting: >-
  A text chat between a student who is stuck on a school question and a patient tutor. Messages are short, in
  plain words, with no formulas.
length: 12

user:
  id: student
  name: Student
  instructions: >-
    The student is fourteen, starts from a mistaken idea, and changes their mind only when the tutor gives a
    reason. The student never teaches.
  avoid:
    - '\bthe (user|student|tutor)\b|(^|, |^(hi|hello|hey|dear) )(student|tutor)[,.!?]'
    - '\b(as an AI|language model|great job|well done|good job|let me explain)\b'
  brief:
    confidence:
      - {text: is sure of themselves, moves: {insist: 3, lost: 0.3}}
      - {text: is afraid of being wrong, moves: {lost: 2.5, insist: 0.3}}
      - {text: is curious, moves: {ask_why: 3}}
    pace:
      - {text: catches on quickly, moves: {understand: 2}}
      - {text: needs to hear things twice, moves: {understand: 0.6, lost: 1.5}}
  opener:
    cue: naming the question and their own mistaken answer
    openings: ["Hi, I think", "Can you check this? I think", "I'm stuck. I thought", "For my homework, I wrote that", "Hello, I'm pretty sure"]
    form: statement
    sentences: 1
    free: 0
  moves:
    reason:
      weight: 6
      after: probe
      cue: explaining their thinking
      openings: [Because, "Well, I figured", "I just assumed", "It seems like"]
      form: statement
      sentences: 1
      free: 0
    attempt:
      weight: 4
      after: [guide, hint, check]
      cue: trying to answer
      openings: ["Hmm, maybe", "I guess", "So then", "Oh, then"]
      form: statement
      sentences: 1
      free: 0.1
    insist:
      weight: 0.7
      after: [hint, explain, example]
      cue: still holding on to the old idea
      openings: ["But I thought", "But surely", "It still seems like"]
      form: statement
      sentences: 1
      free: 0
    lost:
      weight: 0.7
      after: [guide, hint, explain, encourage]
      cue: confused about one part
      openings: ["I don't get why", "I'm lost on", "I still don't see how"]
      form: statement
      sentences: 1
      free: 0
    ask_why:
      after: [explain, example, encourage]
      cue: asking about one part
      openings: ["But why", "So does that mean", "Wait, how", "What about"]
      form: question
      sentences: 1
      free: 0
    understand:
      weight: 5
      after: [explain, check]
      earliest: 6
      cue: seeing it at last, and giving the right answer in their own words
      openings: ["Oh, I get it now,", "Now I see,", "Ah, so", "Okay, so the answer is"]
      form: statement
      sentences: 1
      free: 0

agent:
  id: tutor
  name: Tutor
  goal: The tutor's goal is that the student works out the right answer and can say why it is right.
  instructions: >-
    The tutor responds to the student's latest message, takes one small step at a time, and never agrees with a
    wrong answer.
  next: Next, the tutor should
  avoid:
    - '\bthe (user|student|tutor)\b|(^|, |^(hi|hello|hey|dear) )(student|tutor)[,.!?]'
    - '\b(stupid|obviously)\b'

seeding:
  shared: true

neutral:
  - Hi, I have some homework.
  - Go on.
  - It is a question from class.

strategies:
  diagnose:
    description: Find out what the student thinks. Right at the start, and after teaching.
    word: ask
    skills:
      probe:
        description: Ask how the student got their answer. Right while their reasoning is unknown.
        word: ask
        cue: asking how the student got there
        openings: ["What makes you think", "How did you decide", "Can you tell me why you", "Why do you think"]
        form: question
        sentences: 1
        free: 0
        prior: [8, 0.5, 0.1, 0]
      check:
        description: Ask the student to put the idea in their own words. Right after an explanation.
        word: test
        cue: checking that the student understood
        openings: ["In your own words, why", "So now, what would you say", "Can you explain back to me"]
        form: question
        sentences: 1
        free: 0
        earliest: 9
        prior: [0, 0, 1, 3]
  scaffold:
    description: Help the student take the next step alone. Right when they are wrong but still trying.
    word: guide
    skills:
      guide:
        description: Ask an easier question that leads towards the answer.
        word: ask
        cue: asking an easier question that leads to the answer
        openings: ["What happens when", "What do you know about", "What would you expect if", "Let's start small, what"]
        form: question
        sentences: 1
        free: 0
        prior: [2, 4, 1.5, 0.5]
      hint:
        description: Give a clue without the answer.
        cue: giving a clue without the answer
        openings: ["Think about", "Here's a clue,", "Try picturing", "Remember that"]
        form: statement
        sentences: 1
        free: 0
        prior: [1, 4, 1.5, 0.5]
      encourage:
        description: Praise the student's effort. Right when they lose heart.
        cue: encouraging the student
        openings: ["Lots of people find", "Don't worry,", "It's good that you", "Keep going,"]
        form: statement
        sentences: 1
        free: 0
        earliest: 3
        prior: [0.3, 0.7, 0.5, 0.3]
  teach:
    description: Give the idea directly. Right when hints have not worked.
    word: explain
    skills:
      explain:
        description: State the right idea and its reason.
        cue: stating the right answer and its reason
        openings: ["The right answer is that", "Actually,", "In fact,", "The key idea is that"]
        form: statement
        sentences: 1
        free: 0
        earliest: 5
        prior: [0, 2, 5, 5]
      example:
        description: Show the idea with an everyday example.
        word: illustrate
        cue: giving an everyday example
        openings: ["For example,", "Imagine", "It's like when", "You can see it when"]
        form: statement
        sentences: 1
        free: 0
        earliest: 3
        prior: [0.5, 2, 3, 2]

features:
  reasoning:
    ask: Has the student said why they think so?
    lead: The student's reasoning is
    levels:
      hidden:
        score: -1
        text: The student has given no reason.
        word: missing
        prior: [4, 1, 1, 1]
        example: I just put down the first answer.
      shown:
        score: 1
        text: The student has given a reason.
        word: clear
        prior: [1, 5, 6, 6]
        example: I chose it because the book said the two are linked.
    below: hidden
    above: shown
  progress:
    ask: How is the student doing now?
    lead: The student is now
    levels:
      stuck:
        score: -1
        text: The student is confused.
        word: confused
        prior: [1, 2, 3, 3]
        example: I have no idea what that means.
      trying:
        score: 0.5
        text: The student is making progress.
        word: thinking
        prior: [3, 3, 2, 1]
        example: Maybe it has to do with the second part?
      right:
        score: 1
        text: The student has the right idea.
        word: correct
        prior: [0.2, 0.5, 1, 2]
        example: Oh, now I see why that works.
    below: stuck
    above: moving
    analysis:
      - ask: What is the right answer, and what does the student believe?
        start: The right answer is
      - ask: Is the student's latest message nearer to it than their first?
        start: Their latest message

table:
  - {when: {reasoning: hidden}, strategies: diagnose}
  - {when: {progress: stuck}, strategies: teach}
  - {strategies: [scaffold, diagnose]}

endings:
  understood:
    after: understand
    closing:
      skill: encourage
      cue: praising the student's effort and saying goodbye
      openings: ["Good work today,", "Nice effort, and good luck", "Well done for sticking with"]
      form: statement
      sentences: 1
      free: 0

topics: tutoring.txt
