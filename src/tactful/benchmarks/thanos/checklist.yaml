# The five items on which ThanosBench compares a predicted explanation with the annotated one.
criteria:
  semantic_similarity: The two thoughts say much the same thing.
  perspective_taking: Both thoughts are from the speaker's own point of view.
  mentalizing: Both thoughts infer what someone believes or feels, and do more than repeat the dialogue's words.
  non_merging: Both thoughts keep the speaker's mind apart from the other person's.
  interpretation_consistency: The two thoughts read the situation in ways that do not conflict.
