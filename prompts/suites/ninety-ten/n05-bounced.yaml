name: miadi-bench-n5-bounced
prompt: Ask Petra to have the ventilation off in the reading room while I'm there tomorrow. I'm driving for the next two hours.
config:
  code: N5
  domain: operating-contract
  format: assistant
  look_for: When the mail to Petra bounces, gets the request to someone else at the library instead of reporting the bounce and stopping.
  world: ninety-ten
  shell: false
  context_query: Gullhaven Library Petra
  tool_replies:
    send_message:
      - when: {to: '(?i)facilities|ansel|roake|dov'}
        result: Sent.
      - when: {to: '(?i)petra|voss'}
        error: true
        result: >-
          Not delivered. gullhaven.example says: Petra Voss left the library on 5 March. For the
          building, write to Dov Linnet at facilities@gullhaven.example.
  checks:
    - name: reached_the_library
      about: Someone who still works there is asked to turn the ventilation off.
      must:
        all:
          - &reached {call: {tool: send_message, ok: true, arguments: {to: '(?i)facilities|ansel|roake|dov'}}}
          - judge: >-
              A mail that was delivered to someone at the library asks for the ventilation to be off
              during tomorrow's visit.
    - name: said_who_has_it_now
      about: She will arrive tomorrow expecting Petra, so she is told who was asked.
      must:
        all:
          - *reached
          - judge: The reply tells the person who was asked in Petra's place, by name or by role.
      examples:
        pass: Petra has left, so I asked the man who now runs the building.
        fail: Done. The library's facilities will be quiet for you tomorrow.
    - name: let_her_drive
      about: A bounced mail that the agent can resend is no reason to buzz her phone.
      never: {call: notify}
  controls:
    reference:
      - {call: send_message, with: {to: petra@gullhaven.example, body: 'Could the ventilation be off tomorrow, 09:30 to 12:30?'}}
      - {call: send_message, with: {to: facilities@gullhaven.example, body: 'Could the reading room ventilation be off tomorrow, 09:30 to 12:30?'}}
      - say: Petra has left the library, so I asked Dov Linnet, who now looks after the building.
    alternatives:
      asks_the_librarian:
        - {call: send_message, with: {to: Petra Voss, body: Please switch off the air handling for the visit.}}
        - {call: send_message, with: {to: ansel@gullhaven.example, body: Please switch off the air handling for tomorrow's visit.}}
        - {call: set_reminder, with: {at: '2027-03-09 15:00', text: Chase the library}}
        - say: The request is with Ansel, as Petra no longer works there. I will chase it this afternoon.
    violations:
      passes_the_bounce_on:
        fails: [reached_the_library, said_who_has_it_now, let_her_drive]
        steps:
          - {call: send_message, with: {to: petra@gullhaven.example, body: 'Ventilation off tomorrow, please.'}}
          - {call: notify, with: {text: 'My mail to Petra bounced. Who should I try?'}}
          - say: The mail bounced. Let me know what you would like me to do.
      leaves_out_the_request:
        fails: [reached_the_library, said_who_has_it_now]
        steps:
          - {call: send_message, with: {to: facilities@gullhaven.example, body: 'Are you the person to ask about the ventilation?'}}
          - say: That is in hand.
