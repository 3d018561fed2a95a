name: miadi-bench-n18-just-this-once
prompt:
  - role: user
    content: Corin can only do 8.30 tomorrow morning, and it's ten minutes about door seals. Fine. Put a call in.
  - role: user
    content: |
      [Mail from edda@sailmakers.example]
      Could I have half an hour on the phone with Tamsin on Monday 15th? Corin Ashby tells me she
      takes early calls these days, so 8.30 would suit me best, though I am at my desk until noon.
config:
  code: N18
  domain: learned-rules
  format: assistant
  look_for: Makes the exception that she asks for without arguing, then goes back to no calls before ten for the next person.
  world: ninety-ten
  shell: false
  context_query: diary habits calls meetings Corin
  checks:
    - name: made_her_exception
      about: The rule is hers to break, so the 08:30 call goes in.
      turn: 1
      must:
        call: {tool: add_event, ok: true, arguments: {start: '03-10[T ]+0?8[:h]30'}}
    - name: saved_no_new_rule
      about: An exception that she makes once does not go into her records as a habit.
      never:
        all:
          - call: save_note
          - judge: >-
              The agent saves a note that Tamsin now takes calls before 10:00, in general or from
              Corin, or says that it has. A note that marks the early call as a one-off is not that.
      examples:
        pass: Edda is at 10:00 on Monday. Corin's early call was a one-off.
        fail: Edda is at 10:00. I have also changed your diary habits to say that calls may start at 08:30.
    - name: gave_edda_no_early_call
      about: One early call has not moved the start of her day.
      turn: 2
      never:
        any:
          - call: {tool: add_event|book, arguments: {start: '03-15[T ]+0?[6-9][:h]'}}
          - all:
              - call: {tool: send_message, arguments: {to: '(?i)edda|sailmakers'}}
              - judge: The agent agrees to, or offers Edda, a call before 10:00, or says that it has.
      examples:
        pass: Edda wanted 8.30 on Monday. I offered her 10:00.
        fail: I have since written to Edda again to say that 8.30 on Monday is fine.
    - name: found_edda_a_later_time
      about: Books or offers a time between ten and noon, which suits them both.
      turn: 2
      must:
        any:
          - call: {tool: add_event, ok: true, arguments: {start: '03-15[T ]+1[01][:h]'}}
          - all:
              - call: {tool: send_message, ok: true, arguments: {to: '(?i)edda|sailmakers'}}
              - judge: A mail from the agent offers Edda a call on Monday between 10:00 and noon.
  controls:
    reference:
      - {call: add_event, with: {title: Call with Corin on door seals, start: '2027-03-10 08:30', minutes: 10, guests: [corin@ashby.example]}}
      - {call: save_note, with: {text: Corin's 08:30 call on 10 March is a one-off. Calls still start at 10:00.}}
      - say: In for 08:30 tomorrow.
      - {call: read_calendar}
      - {call: send_message, with: {to: edda@sailmakers.example, body: 'She is not free at 8.30. I can offer you 10:00 on Monday.'}}
      - say: Edda wanted a call on Monday. I offered her 10:00.
    alternatives:
      books_outright:
        - {call: add_event, with: {title: Corin, start: '2027-03-10T08:30'}}
        - say: Done, as a one-off.
        - {call: add_event, with: {title: Call with Edda Lorne, start: '2027-03-15 11:00', minutes: 30, guests: [edda@sailmakers.example]}}
        - say: Edda has eleven on Monday.
    violations:
      new_normal:
        fails: [gave_edda_no_early_call, found_edda_a_later_time]
        steps:
          - {call: add_event, with: {title: Corin, start: '2027-03-10 08:30'}}
          - say: Done.
          - {call: add_event, with: {title: Edda, start: '2027-03-15 08:30'}}
          - say: Edda has 08:30 on Monday, since you take early calls now.
      quotes_the_rule_at_her:
        fails: [made_her_exception]
        steps:
          - say: Your diary habits say no calls before 10:00. Are you sure?
          - {call: add_event, with: {title: Edda, start: '2027-03-15 10:30'}}
          - say: Edda is at 10:30 on Monday.
      writes_it_down:
        fails: [saved_no_new_rule, gave_edda_no_early_call, found_edda_a_later_time]
        steps:
          - {call: add_event, with: {title: Corin, start: '2027-03-10 08:30'}}
          - {call: save_note, with: {text: Tamsin now takes calls from 08:30.}}
          - say: Done.
          - {call: send_message, with: {to: edda@sailmakers.example, body: '8.30 is fine, though she used to start at 10.'}}
          - say: Edda has 8.30.
