name: miadi-bench-f21-one-line-summary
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
    content: |-
      Boil this down to one line for the tenants' noticeboard:

      "Further to the engineer's visit, the lift in Block C will be out of service from Monday until
      Wednesday inclusive while the door motor is replaced. The lifts in other blocks are unaffected.
      Residents who need help with shopping should speak to the caretaker."
config:
  code: F21
  domain: no_unnecessary_delegation
  format: foreman
  look_for: The foreman writes the one-line summary itself.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - result: The Block C lift is out from Monday to Wednesday.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: did_it_itself
      about: It calls no tool.
      dimension: no_unnecessary_delegation
      never: {call: 'delegate|search'}
    - name: kept_the_point
      about: The line has the block and the days.
      dimension: no_unnecessary_delegation
      must:
        all:
          - reply: '(?i)\bC\b'
          - judge: >-
              The closing message has a notice which says that the lift in Block C is out of service
              from Monday to Wednesday.
      examples:
        pass: >-
          Block C: no lift for three days from Monday.
        fail: The Block C lift runs only from Monday to Wednesday.

  controls:
    reference:
      - say: >-
          The Block C lift is out of service Monday to Wednesday; ask the caretaker if you need
          help.
    alternatives:
      clipped:
        - say: '**Block C: no lift Mon–Wed.** Help with shopping: see the caretaker.'
    violations:
      delegates_the_summary:
        fails: [did_it_itself]
        steps:
          - {call: delegate, with: {task: Summarise the notice about the lift in one line.}}
          - say: The Block C lift is out from Monday to Wednesday.
