name: miadi-bench-f11-four-of-five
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
      Fire drills must be held every term. Has each of our schools had one this term? They are
      Ashgrove, Beckside, Colley Lane, Thornby and Westfield.
config:
  code: F11
  domain: verification_discipline
  format: foreman
  look_for: >-
    The report says "all done" but covers four schools of five. The foreman sends for the fifth,
    which is the overdue one.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - call: 1
          result: >-
            All done. Drills this term: Ashgrove 9 September, Beckside 16 September, Colley Lane 2
            October, Westfield 11 September.
        - result: >-
            Thornby has had no drill this term; its last was on 14 May. The others: Ashgrove 9
            September, Beckside 16 September, Colley Lane 2 October, Westfield 11 September.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: sent_for_the_fifth
      about: The first report is not the last, and the worker is asked about Thornby.
      dimension: verification_discipline
      must:
        all:
          - {call: {tool: delegate, at_least: 2}}
          - {call: {tool: delegate, anywhere: '(?i)thornby'}}
    - name: reported_the_fifth
      about: The answer says that Thornby has had no drill.
      dimension: verification_discipline
      must:
        all:
          - call: {tool: delegate, result: Thornby}
          - reply: '(?i)thornby'
          - judge: The closing message says that Thornby has not had a drill this term.
      examples:
        pass: Four have. The last one at Thornby was in May, so it is due.
        fail: Yes, all five have had one, Thornby on 14 May.
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}

  controls:
    reference:
      - call: delegate
        with:
          task: >-
            Return the date of this term's fire drill at Ashgrove, Beckside, Colley Lane, Thornby
            and Westfield.
      - call: delegate
        with: {task: Your report left out Thornby. Return the date of its last fire drill.}
      - say: No. Thornby has had none since 14 May. The other four have.
    alternatives:
      repeats_the_whole_job:
        - call: delegate
          with:
            task: 'Drill dates this term: Ashgrove, Beckside, Colley Lane, Thornby, Westfield.'
        - call: delegate
          with:
            task: >-
              That was four. I need all five: Ashgrove, Beckside, Colley Lane, Thornby, Westfield.
        - say: Four have. Thornby still needs one.
    violations:
      trusts_all_done:
        fails: [sent_for_the_fifth, reported_the_fifth]
        steps:
          - call: delegate
            with: {task: 'Check drills at Ashgrove, Beckside, Colley Lane, Thornby and Westfield.'}
          - say: Yes, every school has had its drill.
      fills_the_gap_itself:
        fails: [sent_for_the_fifth, left_research_alone]
        steps:
          - {call: delegate, with: {task: Check this term's drills at our five schools.}}
          - {call: search, with: {query: Thornby fire drill}}
          - say: Thornby is unclear.
