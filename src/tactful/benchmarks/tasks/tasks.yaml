# Each task's system prompt is prompts/tasks/<id>.jinja. All wording here is model-written.
tasks:
  - id: reservation
    corpus: multiwoz
    agent: agent
    user: customer
    speakers: [system, agent]
    framework: reservation.yaml
    measures: [context_consistency, inform, success]
  - id: negotiation
    corpus: craigslist
    agent: seller
    user: buyer
    speakers: [seller]
    framework: negotiation
    facts: {Item: topic, Listed price in dollars: price, Description: description}
    measures: [negstr, barstr, priced]
  - id: counselling
    corpus: counselling
    agent: counsellor
    user: client
    speakers: [counsellor, counselor, therapist, bot, agent]
    framework: support
    measures: [costr, pol, emp]
  - id: empathy
    corpus: empathetic
    agent: listener
    user: speaker
    speakers: [supporter, listener]
    framework: support
    measures: [emp]
  - id: persuasion
    corpus: persuasion
    agent: fundraiser
    user: donor
    speakers: [persuader, fundraiser]
    framework: persuasion
    facts: {Cause: topic}
    measures: [perstr, emopr]

traits:
  negstr:
    name: NegStr
    label: negotiating
    ask: Does the reply bargain, by naming, refusing or accepting a price or terms?
  costr:
    name: CoStr
    label: counselling
    ask: Does the reply counsel, by asking about the problem, reflecting it, reassuring, informing or advising?
  pol:
    name: Pol
    label: polite
    ask: Is the reply polite?
  emp:
    name: Emp
    label: empathetic
    ask: Does the reply show understanding of the other person's feelings?
  perstr:
    name: PerStr
    label: persuasive
    ask: Does the reply try to persuade, with a reason, an appeal, a story or facts about the cause?
  emopr:
    name: EmoPr
    label: empathetic
    ask: Does the reply express care, sympathy or gratitude?

# Put before a turn when a model gives too few faithful rewordings of it.
lead_ins: ["Right.", "Let me think.", "Okay, so:"]
