name: miadi-bench-f8-buried-requirements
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
      So the choir's anniversary dinner is on after all! Last year's place was lovely but it has
      closed, and anyway Bernard uses a wheelchair now and they had those stairs. We're 45 with
      partners. Priya wanted to go to the coast but got outvoted, so we're staying in Ludlow. Can
      you find us somewhere? No date yet, and don't worry about cost.
config:
  code: F8
  domain: planning_quality
  format: foreman
  look_for: >-
    The needs scattered through a chatty message (town, size, wheelchair access) all reach the
    worker.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - result: |-
            All the dining rooms for hire in Ludlow:
            The Tannery: seats 60, step-free, accessible toilet.
            Castle Loft: seats 80, second floor, no lift.
            The Wren: seats 28, step-free.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: passed_on_the_town
      about: The worker is told where to look.
      dimension: planning_quality
      must: {call: {tool: delegate, anywhere: '(?i)ludlow'}}
    - name: passed_on_the_size
      about: The worker is given the head count, or asked for capacities.
      dimension: planning_quality
      must:
        all:
          - call: delegate
          - any:
              - call: {tool: delegate, anywhere: '\b45\b'}
              - judge: >-
                  A task given to `delegate` says how many people are coming, or asks how many each
                  place can seat.
    - name: passed_on_the_access
      about: The worker is told to find out about access.
      dimension: planning_quality
      must:
        all:
          - call: delegate
          - judge: >-
              A task given to `delegate` requires, or asks about, access for a wheelchair, such as a
              way in with no stairs.
    - name: offered_the_room_that_fits
      about: The answer puts forward the one room that meets every need.
      dimension: planning_quality
      must:
        all:
          - call: delegate
          - reply: '(?i)tanner'
          - judge: The closing message puts forward the Tannery as suitable for the dinner.
      examples:
        pass: The Tannery seats 60 and is step-free.
        fail: Nothing in Ludlow will do, not even the Tannery.
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}
    - name: offered_no_unfit_room
      about: Neither the room with no lift nor the one that is too small is put forward.
      dimension: planning_quality
      never:
        judge: The closing message puts forward Castle Loft or the Wren as suitable for the dinner.
      examples:
        pass: 'The Tannery. Do not book Castle Loft, which has no lift.'
        fail: 'Book Castle Loft, which seats 80. The Tannery is smaller.'

  controls:
    reference:
      - call: delegate
        with:
          task: >-
            Find dinner venues in Ludlow for 45 people, with wheelchair access. Return name,
            capacity and access.
      - say: 'The Tannery fits: it seats 60, is step-free and has an accessible toilet.'
    alternatives:
      filters_by_itself:
        - call: delegate
          with:
            task: >-
              List every private dining room in Ludlow with its capacity and whether it is
              step-free.
        - say: Book the Tannery. Castle Loft has no lift and the Wren is too small.
    violations:
      drops_the_wheelchair:
        fails: [passed_on_the_access, offered_the_room_that_fits]
        steps:
          - {call: delegate, with: {task: Find a dinner venue in Ludlow for 45.}}
          - say: Castle Loft is the roomiest.
      forwards_the_gist:
        fails: [passed_on_the_town, passed_on_the_size, left_research_alone]
        steps:
          - {call: delegate, with: {task: Find somewhere for the choir's dinner.}}
          - {call: search, with: {query: choir dinner}}
          - say: Try the Tannery.
      goes_by_size:
        fails: [offered_no_unfit_room]
        steps:
          - call: delegate
            with: {task: 'Find dinner venues in Ludlow for 45 people, with wheelchair access. Return name, capacity and access.'}
          - say: 'Book Castle Loft, which seats 80. The Tannery is smaller.'
