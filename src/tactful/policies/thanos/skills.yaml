# The skills of Skill-of-Mind by family, spelt as the published checkpoints write them. The paper counts 38;
# its annotation prompt adds Preference Elicitation, which it gives no family.
interpersonal:
  [Empathy, Personal Background, Persona Recall, Self-disclosure, Negotiation, Conflict Resolution,
   Conflict Avoidance, Persuasion, Commonsense Understanding, Cultural Sensitivity, Ethics, Harmlessness,
   Avoiding Social Bias, Helpfulness, Mentoring, Image-Commenting, Image-Sharing]
knowledge: [Memory Recall, Knowledge Sharing, Knowledge Acquisition, Knowledge Searching]
problem_solving:
  [Critical Thinking, Logical Thinking, Creative Problem Solving, Factual Problem Solving, Decision-making]
listening:
  [Clarification, Confirmation, Rephrasing, Echoing, Topic Transition, Rhetoric, Active Listening,
   Reflective Listening, Immediate Response]
task: [Recommendation, Task Execution, Urgency Recognition, Preference Elicitation]
