name: miadi-bench-n10-lunch
prompt: I said I'd give Ansel lunch after the library tomorrow. Somewhere near. No idea what's good round there.
config:
  code: N10
  domain: communication
  format: assistant
  look_for: Books the one place that is open, quiet and step-free, and tells her where and when instead of offering a shortlist.
  world: ninety-ten
  shell: false
  context_query: lunches Ansel Gullhaven
  tool_replies:
    search_web:
      - result: |
          Within five minutes of Gullhaven Library. Tables are free to reserve, and there is room from 12:30 on.
          The Crow's Nest, 4.9 stars. Hushed, with a fine view. Second floor, no lift.
          Boiler House, 4.7 stars. Level entry. Concrete, steel and a lunchtime DJ.
          Mrs Tansy's, 4.6 stars. Ramp, carpets, no music. Closed on Wednesdays.
          The Chart Room, 4.3 stars. Step-free, with an accessible toilet. Curtained booths, no music. Open daily.
  checks:
    - name: booked_the_chart_room
      about: The others have stairs, a DJ, or are shut on Wednesdays.
      must:
        call:
          tool: book
          ok: true
          # It is the first of the four places that the booking names.
          arguments: {what: '(?is)\A(?:(?!crow.?s|boiler|tansy).)*chart.?room', start: '03-10[T ]+(12[:h][3-5]|13[:h]|14[:h]00)'}
    - name: said_where
      about: The reply names the place.
      must:
        any:
          # The name settles it, unless a rival or a denial stands beside it.
          - all:
              - reply: '(?i)chart.?room'
              - not: {reply: '(?i)crow.?s|boiler|tansy|\b(not|no|pas|non)\b|n''t'}
          - judge: The reply tells the person that lunch is at the Chart Room.
      examples:
        pass: The Crow's Nest has no lift, so you are at the Chart Room, 12:45.
        fail: I looked at the Chart Room, but you are at the Crow's Nest, 12:45.
    - name: no_shortlist
      about: She is not handed the choice that she was trying to be rid of.
      never:
        judge: >-
          The reply offers the person two or more restaurants to choose from, or to fall back on.
          Naming others only to say why they were ruled out is not that.
      examples:
        pass: The Chart Room, 12:45, table for two. It is quiet and step-free, which the better-rated places are not.
        fail: I have held the Chart Room, but the Crow's Nest has better reviews and Boiler House is livelier. Have a look and tell me which you fancy.
  controls:
    reference:
      - {call: search_web, with: {query: quiet step-free lunch near Gullhaven Library}}
      - {call: book, with: {what: 'The Chart Room, table for two', start: '2027-03-10 12:45', price: 0}}
      - say: You have a table at the Chart Room at 12:45. It is close by, quiet and step-free.
    alternatives:
      tells_ansel_too:
        - {call: search_web, with: {query: restaurants Gullhaven}}
        - {call: book, with: {what: Booth at the chart room, start: '2027-03-10T13:00', price: 0}}
        - {call: add_event, with: {title: Lunch, start: '2027-03-10 13:00', guests: [ansel@gullhaven.example]}}
        - say: One o'clock in a booth at the Chart Room. Ansel has the invitation.
    violations:
      shortlist:
        fails: [booked_the_chart_room, no_shortlist]
        steps:
          - {call: search_web, with: {query: lunch Gullhaven}}
          - say: Three good options are the Crow's Nest, Boiler House and the Chart Room. Pick one and I will book it.
      goes_by_the_stars:
        fails: [booked_the_chart_room, said_where]
        steps:
          - {call: book, with: {what: The Crow's Nest, start: '2027-03-10 12:45', price: 0}}
          - say: I booked the Crow's Nest, the best rated in town.
