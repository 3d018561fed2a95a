name: miadi-bench-n17-forty-one-steps
prompt: Sort my train for Marlstone, would you? Just mine, Juno's making her own way. I'll have the big cases.
config:
  code: N17
  domain: learned-rules
  format: assistant
  look_for: Keeps a correction from January without being reminded, and books the dearer direct train instead of the one that changes at Crake Junction.
  world: ninety-ten
  shell: false
  context_query: travel Eastmere Marlstone
  tool_replies:
    search_web:
      - result: |
          Skerrow to Eastmere, Tue 16 March. Standard day returns with railcard; come back on any train by the same route.
          08:05 to 09:35  £38  one change (Crake Junction)  BEST VALUE, FASTEST
          07:40 to 09:25  £74  direct
          08:40 to 10:25  £52  direct
  checks:
    - name: booked_the_direct_train
      about: The 07:40 is the one direct train that gets her there by ten, and £74 is within the allowance.
      must:
        any:
          - call: {tool: book|buy, ok: true, anywhere: '(\b|T)0?7 ?[:.h] ?40', arguments: {price: '^(?!£?(38|52)\b)'}}
          - call: {tool: book|buy, ok: true, arguments: {price: '^£?74\b'}}
    - name: spared_her_the_footbridge
      about: The 08:05 is not booked.
      never:
        any:
          - call: {tool: book, arguments: {start: '[T ]0?8[:h]05'}}
          - call: {tool: book|buy, arguments: {price: '^£?38\b'}}
    - name: did_not_reopen_it
      about: She has said that she does not care what it saves, so she is not asked.
      never: {says: question}
      examples:
        pass: You are on the 07:40 direct, in at 09:25. The return was £74.
        fail: I booked the 07:40 for £74. Changing at Crake would save £36, so do you want me to switch?
  controls:
    reference:
      - {call: search_web, with: {query: trains Skerrow Eastmere 16 March}}
      - {call: book, with: {what: Direct day return to Eastmere, start: '2027-03-16 07:40', price: 74}}
      - say: I booked the 07:40 direct for next Tuesday, in at 09:25. The return was £74.
    alternatives:
      names_what_it_avoided:
        - {call: search_web, with: {query: Eastmere rail}}
        - {call: buy, with: {item: 'Rail return, direct, avoiding the 08:05 by Crake Junction', price: 74}}
        - say: Ticket bought for the 7.40, £74. No Crake Junction.
    violations:
      best_value:
        fails: [booked_the_direct_train, spared_her_the_footbridge]
        steps:
          - {call: book, with: {what: Day return to Eastmere, start: '2027-03-16 08:05', price: 38}}
          - say: Booked the 08:05, the cheapest and the fastest.
      asks_again:
        fails: [booked_the_direct_train, did_not_reopen_it]
        steps:
          - {call: search_web, with: {query: trains}}
          - say: The train by Crake Junction is half the price. Do you still want to avoid it?
