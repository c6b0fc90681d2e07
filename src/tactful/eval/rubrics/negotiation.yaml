# What people rate in a negotiation reply, after section 4.2 of Joshi et al.
subject: reply
criteria:
  fluency: The responder's grammar, spelling and choice of words are right.
  relevance: The responder gives what the user's last message calls for, and nothing beside the point.
  non_repetitiveness: The responder does not repeat words or phrases.
  negotiation_consistency: The responder bargains as hard as the item and the offers so far call for.
  engagement: The responder keeps the bargaining going.
