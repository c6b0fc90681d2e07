# What people rate in an empathetic reply, after section 4.2 of Joshi et al.
subject: reply
criteria:
  fluency: The responder's grammar, spelling and choice of words are right.
  relevance: The responder gives what the user's last message calls for, and nothing beside the point.
  non_repetitiveness: The responder does not repeat words or phrases.
  empathy: The responder shows understanding of how the user feels.
