# What the planned agent can do in the reservation task. All wording here is model-written.
version: 1
name: reservation
setting: >-
  A text chat between a customer and a booking agent for the hotels, restaurants, trains, taxis and sights of
  one city. Messages are short and practical.
length: 14

user:
  id: customer
  name: Customer
  instructions: The customer says what they need, a detail or two at a time.

agent:
  id: agent
  name: Agent
  instructions: The agent repeats the details that the customer gives, and asks for one missing detail at a time.
  goal: find and book what the customer needs
  next: The agent should now

seeding:
  instruction: Say in one sentence what you want to find or book.

strategies:
  finding:
    description: Work out what the customer needs, and what fits.
    word: find
    skills:
      request:
        description: Ask for a detail that is still missing.
        word: ask
        cue: asking for a missing detail
        form: question
        prior: [3, 1.5, 0.5]
      recommend:
        description: Name an option that fits what the customer asked for.
        word: suggest
        cue: naming an option that fits their wishes
        prior: [2, 2, 0.5]
  settling:
    description: Give the facts or the booking that the customer asked for.
    word: give
    skills:
      inform:
        description: Give the address, time, price or number that was requested.
        word: answer
        cue: giving the details that they asked for
        prior: [1, 2, 1.5]
      book:
        description: Confirm the booking, with its details.
        word: book
        cue: confirming the booking and its details
        prior: [0.3, 1.5, 1.5]
        earliest: 3
      close:
        description: Say goodbye, once the customer needs nothing more.
        word: say goodbye
        cue: saying goodbye
        prior: [0.1, 0.5, 2]
        earliest: 3
