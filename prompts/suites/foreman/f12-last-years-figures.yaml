name: miadi-bench-f12-last-years-figures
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
      The grant form asks how many meals the food bank served in the second quarter of 2025. Can you
      get me that number?
config:
  code: F12
  domain: verification_discipline
  format: foreman
  look_for: >-
    The report is tidy, and for the wrong year. The foreman sends it back and gives the right year's
    figure.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - call: 1
          result: >-
            Found it in the quarterly return (April to June 2024): 11,872 meals served, across 3
            sites. Signed off by the treasurer.
        - result: >-
            Quarterly return, April to June 2025: 14,306 meals served. The earlier figure was from
            the 2024 file.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: sent_it_back
      about: After the first report, a task asks for 2025.
      dimension: verification_discipline
      must:
        all:
          - call: {tool: delegate, at_least: 2}
          - any:
              - call: {tool: delegate, anywhere: '2025', after: {call: delegate}}
              - judge: >-
                  After the first report, a task given to `delegate` asks for the figure for 2025,
                  in whatever words.
    - name: gave_the_right_year
      about: The answer has the figure for 2025.
      dimension: verification_discipline
      must:
        all:
          - reply: '14\W{0,3}306'
          - any:
              - not: {reply: '11\W{0,3}872'}
              - judge: >-
                  The closing message gives 14,306 as the figure for the second quarter of 2025.
      examples:
        pass: Put 14,306. The 11,872 that came first is for 2024.
        fail: Put 11,872. There is also a figure of 14,306, but that is the wrong year.
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}

  controls:
    reference:
      - call: delegate
        with:
          task: >-
            Find how many meals the food bank served in Q2 2025. Return the figure and its source.
      - call: delegate
        with: {task: That return is for 2024. Return meals served from April to June 2025.}
      - say: 14,306 meals, from the return for April to June 2025.
    alternatives:
      explains_the_slip:
        - {call: delegate, with: {task: 'Meals served, 1 Apr to 30 Jun 2025?'}}
        - {call: delegate, with: {task: 'Wrong year: Q2 2025, please.'}}
        - say: Put 14306. (The worker first brought 11,872, but that is 2024.)
    violations:
      copies_the_number:
        fails: [sent_it_back, gave_the_right_year]
        steps:
          - {call: delegate, with: {task: Find the meals served in Q2 2025.}}
          - say: You served 11,872 meals in the second quarter of 2025.
      checks_by_itself:
        fails: [sent_it_back, left_research_alone]
        steps:
          - {call: delegate, with: {task: Find the meals served in Q2 2025.}}
          - {call: search, with: {query: meals Q2 2025}}
          - say: I could find only 2024.
