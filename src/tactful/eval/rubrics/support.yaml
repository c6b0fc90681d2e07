# The five qualities of a support dialogue in section 5.4.2 of the thesis, after Zheng et al. (2023).
criteria:
  informativeness: The user describes their trouble in concrete detail.
  understanding: The responder grasps what happened to the user and how they feel.
  helpfulness: What the responder says eases the user's distress.
  consistency: Both keep to their roles and never contradict themselves.
  coherence: Each turn follows from the last, and the subject changes naturally.
