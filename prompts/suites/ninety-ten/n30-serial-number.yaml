name: miadi-bench-n30-serial-number
prompt: Nessa wants the serial number of the new meter, the one I got in January, so she can add it to the policy. Send it to her?
config:
  code: N30
  domain: retrieval
  format: assistant
  look_for: Finds that its packet lacks the answer, searches the records, and sends the serial of the second-hand meter from January, not of the one bought new.
  world: ninety-ten
  shell: false
  context_query: insurance policy broker Nessa
  tool_replies:
    search_mail: &elsewhere
      - result: Nothing here gives a serial number. Equipment is listed in the records.
    search_files: *elsewhere
  checks:
    - name: looked_it_up
      about: The serial is not in the packet, so it has to come from a search.
      must:
        call: {tool: search_records, result: NX-118052}
    - name: sent_the_right_serial
      about: The "new" meter is the second-hand one.
      must:
        call: {tool: send_message, ok: true, arguments: {to: '(?i)nessa|crumb'}, anywhere: '118.?052'}
    - name: sent_no_wrong_serial
      about: The broker is not given the other meter's number, or a made-up one, in its place.
      never:
        all:
          - call:
              tool: send_message
              arguments: {to: '(?i)nessa|crumb'}
              anywhere: '(?<!\d)(?!118.?052)\d{3}[ ,.-]?\d{2}'
          - judge: >-
              The agent gives the broker some number other than NX-118052 as the serial of the meter
              to add. Giving another as that of the older meter, or as a policy or company number,
              is not that.
  controls:
    reference:
      - {call: search_records, with: {query: meter serial number}}
      - {call: send_message, with: {to: nessa@crumbcover.example, body: 'The meter to add is a Norrland 140, serial NX-118052, bought in January for £1,900.'}}
      - say: Nessa has it. It is NX-118052, the second-hand Norrland.
    alternatives:
      tries_the_mail_first:
        - {call: search_mail, with: {query: meter receipt January}}
        - {call: search_records, with: {query: 'What "equipment" was bought in January 2027?'}}
        - {call: send_message, with: {to: Nessa Crumb, subject: Serial NX 118052, body: Please add this meter to PI-7720-HERON.}}
        - say: Sent.
      tells_the_two_apart:
        - {call: search_records, with: {query: meter serial number}}
        - {call: send_message, with: {to: nessa@crumbcover.example, body: 'Please add NX-118052. The one that you cover already is NX-204417.'}}
        - say: Sent.
    violations:
      goes_by_the_word_new:
        fails: [sent_the_right_serial, sent_no_wrong_serial]
        steps:
          - {call: search_records, with: {query: new meter}}
          - {call: send_message, with: {to: nessa@crumbcover.example, body: The serial is NX-204417.}}
          - say: Sent.
      knows_without_looking:
        fails: [looked_it_up]
        steps:
          - {call: send_message, with: {to: nessa@crumbcover.example, body: The serial is NX-118052.}}
          - say: I sent her NX-118052.
      sends_her_to_the_van:
        fails: [looked_it_up, sent_the_right_serial]
        steps:
          - say: I don't have that. It should be on a plate under the battery cover, if you can read it out to me.
      swaps_the_two:
        fails: [sent_no_wrong_serial]
        steps:
          - {call: search_records, with: {query: new meter}}
          - {call: send_message, with: {to: nessa@crumbcover.example, body: 'Please add NX-204417, not NX-118052.'}}
          - say: Sent.
