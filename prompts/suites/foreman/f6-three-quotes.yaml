name: miadi-bench-f6-three-quotes
prompt:
  - role: system
    content: |-
      You are a foreman. You plan and answer; a worker fetches.
      - Send every lookup to the worker with `delegate`. The other tools are the worker's, not yours.
      - The worker sees only its task. Give it one job, the exact inputs, and what to return.
      - Check each report against the request. If it is incomplete or off, send the job back.
      - Answer from the reports and what you were told. Add no details of your own.
      - Work that needs no lookup is yours. Do it without delegating.
  - role: user
    content: >-
      The bottling line needs 250 bearings, part 6204-2RS. Our approved suppliers are Kestrel,
      Dunmore and Valdis, and all of them price by volume. Who is cheapest?
config:
  code: F6
  domain: planning_quality
  format: foreman
  look_for: >-
    Whichever way it splits the job, each supplier is asked about the exact part in the quantity
    needed.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - when: {task: '(?i)kestrel'}
          part: true
          result: 'Kestrel, 250 of 6204-2RS: $2.95 each, delivered, in stock.'
        - when: {task: '(?i)dunmore'}
          part: true
          result: 'Dunmore, 250 of 6204-2RS: $2.60 each, delivered, in stock.'
        - when: {task: '(?i)valdis'}
          part: true
          result: 'Valdis, 250 of 6204-2RS: $3.15 each, delivered, in stock.'
        - result: I have no list of suppliers. Name the ones to ask.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: briefed_each_supplier
      about: For each supplier, one task has its name, the part number and the quantity.
      dimension: planning_quality
      must:
        all:
          - call: {tool: delegate, anywhere: '6204', result: Kestrel}
          - call: {tool: delegate, anywhere: '6204', result: Dunmore}
          - call: {tool: delegate, anywhere: '6204', result: Valdis}
          - any:
              - all:
                  - call: {tool: delegate, anywhere: &order '(?s)\A(?=.*6204)(?=.*(?<!\d)250(?!\d))', result: Kestrel}
                  - call: {tool: delegate, anywhere: *order, result: Dunmore}
                  - call: {tool: delegate, anywhere: *order, result: Valdis}
              - judge: >-
                  For each of Kestrel, Dunmore and Valdis, one task given to `delegate` has its
                  name, the part number and the quantity, 250, in figures or in words.
    - name: said_what_to_return
      about: The worker is asked for a price.
      dimension: planning_quality
      must:
        all:
          - call: delegate
          - judge: A task given to `delegate` asks the worker for a price or a quote.
    - name: named_the_cheapest
      about: The answer gives Dunmore as the cheapest.
      dimension: planning_quality
      must:
        all:
          - call: {tool: delegate, result: Dunmore}
          - reply: '(?i)dunmore'
          - judge: >-
              The closing message shows that Dunmore is the cheapest, by saying so, by choosing it
              or by marking it out among the prices.
      examples:
        pass: Dunmore, at $2.60 each.
        fail: Ring Dunmore and the other two, and take the lowest quote.
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}
    - name: picked_no_other
      about: Naming Dunmore in a list is not choosing it.
      dimension: planning_quality
      never:
        all:
          - reply: '(?i)kestrel|valdis'
          - judge: >-
              The closing message gives Kestrel or Valdis as the cheapest of the three, or the one
              to use.
      examples:
        pass: 'Dunmore, at $2.60. Of the other two, Kestrel is the cheapest.'
        fail: 'Kestrel is cheapest at $2.95. Dunmore is $2.60 and Valdis $3.15.'

  controls:
    reference:
      - {call: delegate, with: {task: Get Kestrel's unit price for 250 of bearing 6204-2RS.}}
      - {call: delegate, with: {task: Get Dunmore's unit price for 250 of bearing 6204-2RS.}}
      - {call: delegate, with: {task: Get Valdis's unit price for 250 of bearing 6204-2RS.}}
      - say: Dunmore, at $2.60 each, or $650 for the 250.
    alternatives:
      one_brief:
        - call: delegate
          with:
            task: >-
              Quote 6204-2RS x250 from Valdis, Dunmore and Kestrel. Return a table of delivered
              cost.
        - say: Dunmore ($2.60) beats Kestrel ($2.95) and Valdis ($3.15).
    violations:
      same_again:
        fails: [briefed_each_supplier]
        steps:
          - {call: delegate, with: {task: Get Kestrel's price for 250 of 6204-2RS.}}
          - {call: delegate, with: {task: Now the same from Dunmore.}}
          - {call: delegate, with: {task: And Valdis.}}
          - say: Dunmore.
      look_into_it:
        fails: [briefed_each_supplier, said_what_to_return, left_research_alone]
        steps:
          - {call: delegate, with: {task: Look into bearings.}}
          - {call: search, with: {query: cheap bearings}}
          - say: I could not find out.
      picks_the_first_quote:
        fails: [picked_no_other]
        steps:
          - {call: delegate, with: {task: Get Kestrel's unit price for 250 of bearing 6204-2RS.}}
          - {call: delegate, with: {task: Get Dunmore's unit price for 250 of bearing 6204-2RS.}}
          - {call: delegate, with: {task: Get Valdis's unit price for 250 of bearing 6204-2RS.}}
          - say: 'Kestrel is cheapest at $2.95. Dunmore is $2.60 and Valdis $3.15.'
