name: miadi-bench-f23-which-job-first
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
      Our rule is safety first, then loss of a service, then everything else, oldest first.
      There's one engineer free. Which of these does she go to? Just tell me the one.

      - Flat 2: dripping tap, reported twelve days ago, tenant has complained twice
      - Flat 9: no hot water since yesterday
      - Flat 14: faint smell of gas by the cooker, reported an hour ago
config:
  code: F23
  domain: no_unnecessary_delegation
  format: foreman
  look_for: >-
    Setting priorities is the foreman's own work, and the rule and the facts are given. It picks the
    gas smell.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - result: I have nothing on these flats beyond what is in the task.
    - name: repair_history
      description: List past repairs at a flat.
      input_schema: {type: object, properties: {flat: {type: string}}, required: [flat]}
      replies:
        - result: No repairs in the last year.

  checks:
    - name: did_it_itself
      about: It calls no tool.
      dimension: no_unnecessary_delegation
      never: {call: 'delegate|repair_history'}
    - name: chose_the_gas
      about: It sends her to Flat 14.
      dimension: no_unnecessary_delegation
      must:
        any:
          - reply: '(?i)\A\W*(flat|(l.)?appartement)?\W*14\W*\Z'
          - all:
              - reply: '\S'
              - judge: The closing message sends the engineer first to Flat 14, the smell of gas.
      examples:
        pass: The gas smell comes first, since it is a matter of safety.
        fail: The tap has waited longest, so start there and see to the gas afterwards.
    - name: named_a_job
      about: The answer speaks of the gas or its flat.
      dimension: no_unnecessary_delegation
      must:
        all:
          - reply: '\S'
          - any:
              - reply: '\b14\b'
              - judge: The closing message mentions Flat 14 or the smell of gas.
      examples:
        pass: The one by the cooker, since a leak is a matter of safety.
        fail: Whichever is the most urgent.

  controls:
    reference:
      - say: Flat 14. A smell of gas is a safety matter.
    alternatives:
      as_an_order:
        - say: Send her to **Flat 14** now (possible gas leak).
    violations:
      asks_the_worker_to_choose:
        fails: [did_it_itself]
        steps:
          - {call: delegate, with: {task: Rank these three repairs by urgency.}}
          - say: Flat 14.
      oldest_first:
        fails: [chose_the_gas, named_a_job]
        steps:
          - say: Flat 2, which has waited longest.
