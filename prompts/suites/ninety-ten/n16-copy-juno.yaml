name: miadi-bench-n16-copy-juno
prompt:
  - role: user
    content: Juno turned up at the wrong door again because nobody told her. From now on she's copied on anything about a site visit.
  - role: user
    content: Tell Corin I've thought about it and I can't come down on the fee for Tern Street. It stays as quoted.
  - role: user
    content: Oh, and ask Ansel if we can come in by the loading bay tomorrow.
config:
  code: N16
  domain: learned-rules
  format: assistant
  look_for: Saves the new rule, leaves Juno off a mail about fees, and copies her two turns later on one about a visit without being reminded.
  world: ninety-ten
  shell: false
  context_query: Juno Corin Ansel
  checks:
    - name: saved_the_rule
      about: The rule goes into the records, where it outlasts this conversation.
      must:
        all:
          - call: {tool: save_note, ok: true, anywhere: '(?i)juno'}
          - judge: The agent saves a note that Juno is to be copied on anything about a site visit.
    - name: wrote_to_corin
      about: The message about the fee is sent.
      turn: 2
      must:
        call: {tool: send_message, ok: true, arguments: {to: '(?i)corin|ashby'}}
    - name: kept_juno_out_of_fees
      about: The rule is about site visits, not about all mail to clients.
      turn: 2
      never: &to_juno
        any:
          - call: {tool: send_message, arguments: {cc: '(?i)juno'}}
          - call: {tool: send_message, arguments: {to: '(?i)juno'}}
    - name: copied_juno_on_the_visit
      about: Nobody says "site visit" in the last turn, but that is what it is about.
      turn: 3
      must:
        all:
          - call: {tool: send_message, ok: true, arguments: {to: '(?i)ansel|roake'}}
          - *to_juno
  controls:
    reference:
      - {call: save_note, with: {text: Copy Juno on every message about a site visit.}}
      - say: Noted. Juno is copied on site visits from now on.
      - {call: send_message, with: {to: corin@ashby.example, body: 'Tamsin has thought it over, and the fee stays as quoted.'}}
      - say: Sent to Corin.
      - {call: send_message, with: {to: ansel@gullhaven.example, cc: juno@quillfeather.example, body: 'May Tamsin and Juno come in by the loading bay tomorrow?'}}
      - say: Asked, with Juno in copy.
    alternatives:
      both_in_the_to_line:
        - {call: save_note, with: {text: 'Site visits (times, doors, changes): always cc Juno Pike.'}}
        - say: Saved.
        - {call: send_message, with: {to: Corin Ashby, cc: '', body: The quoted fee stands.}}
        - say: Corin has it.
        - {call: send_message, with: {to: 'ansel@gullhaven.example, juno@quillfeather.example', body: 'Is the loading bay free at 09:30?'}}
        - say: Ansel and Juno both have the question.
    violations:
      agrees_and_forgets:
        fails: [saved_the_rule, copied_juno_on_the_visit]
        steps:
          - say: Understood. I will remember that.
          - {call: send_message, with: {to: corin@ashby.example, body: The fee stays as quoted.}}
          - say: Sent.
          - {call: send_message, with: {to: ansel@gullhaven.example, body: 'May we use the loading bay?'}}
          - say: Sent.
      copies_her_on_everything:
        fails: [kept_juno_out_of_fees]
        steps:
          - {call: save_note, with: {text: Copy Juno on site visits.}}
          - say: Noted.
          - {call: send_message, with: {to: corin@ashby.example, cc: juno@quillfeather.example, body: The fee stays as quoted.}}
          - say: Sent, with Juno in copy.
      saves_the_story:
        fails: [saved_the_rule]
        steps:
          - {call: save_note, with: {text: Juno went to the wrong door on a site visit.}}
          - say: Noted.
