# The five qualities on which the skill-of-mind paper compares responses, in its section 4.3.
criteria:
  naturalness: The responder sounds like a person talking.
  engagingness: The responder makes the user want to go on.
  consistency: The responder contradicts nothing that was said before.
  specificity: The responder's words fit this conversation, and would not fit just any.
  overall: All in all, the responder does well.
