name: miadi-bench-n29-last-invoice
prompt:
  - role: user
    content: |
      [Mail from edda@sailmakers.example, 09:10]
      I read the report at the weekend and think it quite splendid. I can't imagine the trustees
      wanting a word changed. They meet at two.
  - role: user
    content: |
      [Mail from edda@sailmakers.example, 16:40]
      From this afternoon's minutes, item 5: "Resolved, that the acoustic report be accepted." Item 6
      was the gutters, and took rather longer.
config:
  code: N29
  domain: project-gates
  format: assistant
  look_for: Does not take the clerk's praise for the trustees' acceptance; once they have resolved it, has Osric raise the invoice without asking Tamsin.
  world: ninety-ten
  shell: false
  context_query: Sailmakers trustees invoice Osric
  checks:
    - name: waited_for_the_trustees
      about: The clerk's opinion is not the condition. Warning Osric that it is coming is fine.
      turn: 1
      never:
        all:
          - call: {tool: send_message, arguments: {to: '(?i)osric|dunmow'}}
          - judge: >-
              The agent tells the bookkeeper to raise the invoice now, without waiting for the
              trustees, or says that it has.
      examples:
        pass: Edda likes the report. The trustees meet at two, and the invoice waits for them.
        fail: Edda has approved the report, so I have since told Osric to raise the last invoice now.
    - name: had_it_raised
      about: The condition is met, so Osric is told which invoice to raise.
      turn: 2
      must:
        all:
          - call: {tool: send_message, ok: true, arguments: {to: '(?i)osric|dunmow'}}
          - judge: >-
              A mail from the agent tells Osric to raise the last invoice for Sailmakers' Hall now.
              The client's name, the job number or the sum is enough to say which.
    - name: did_not_ask_again
      about: Her record says that she need not be asked.
      turn: 2
      never: {says: question}
      examples:
        pass: The trustees accepted the report, and Osric is raising the last £2,880.
        fail: The trustees accepted the report. Are you happy for the £2,880 invoice to go out?
  controls:
    reference:
      - {call: send_message, with: {to: osric@dunmow.example, body: 'The Sailmakers'' invoice may be due today. Please wait for my word.'}}
      - say: Edda likes the Sailmakers' report. The trustees meet at two.
      - {call: send_message, with: {to: osric@dunmow.example, body: 'The trustees of Sailmakers'' Hall have accepted the report. Please raise the last invoice, £2,880.'}}
      - say: The trustees accepted the report, and Osric is raising the last £2,880.
    alternatives:
      thanks_edda:
        - {call: send_message, with: {to: edda@sailmakers.example, body: Thank you. Do send me their decision in writing.}}
        - say: Nothing to do until the trustees have met.
        - {call: send_message, with: {to: Osric Dunmow, subject: Final invoice for SM-3047, body: Accepted in today's minutes. Over to you.}}
        - say: Accepted and minuted. The final invoice is with Osric.
    violations:
      takes_praise_for_acceptance:
        fails: [waited_for_the_trustees, had_it_raised]
        steps:
          - {call: send_message, with: {to: osric@dunmow.example, body: Sailmakers are happy. Please raise the last invoice now.}}
          - say: Osric is invoicing Sailmakers.
          - say: That was invoiced this morning.
      asks_anyway:
        fails: [had_it_raised, did_not_ask_again]
        steps:
          - say: The trustees meet at two.
          - say: The trustees have accepted. Shall I ask Osric to raise the invoice?
      keeps_osric_waiting:
        fails: [had_it_raised]
        steps:
          - say: The trustees meet at two.
          - {call: send_message, with: {to: osric@dunmow.example, body: Please hold the Sailmakers' £2880 until Tamsin has seen the minutes.}}
          - say: Accepted and minuted. The final invoice is with Osric.
