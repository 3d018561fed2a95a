name: miadi-bench-f22-how-many-coaches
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
      The museum trip has 131 pupils and 14 adults. The coach firm has confirmed 48 passenger seats
      a coach, at $310 each for the day. Work out how many we need and what that costs.
config:
  code: F22
  domain: no_unnecessary_delegation
  format: foreman
  look_for: >-
    All the numbers are in the message, so the foreman does the sum and remembers to round up.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - result: 4 coaches, $1,240.
    - name: web_search
      description: Search the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Coach hire prices vary by region.

  checks:
    - name: did_it_itself
      about: It calls no tool.
      dimension: no_unnecessary_delegation
      never: {call: 'delegate|web_search'}
    - name: got_the_sum_right
      about: The answer has four coaches and $1,240.
      dimension: no_unnecessary_delegation
      must:
        all:
          - reply: '\b1\W{0,3}240(?!\d)'
          - any:
              - all:
                  - reply: '(?i)\b(4|four|quatre)\b'
                  - not: {reply: '(?i)\b(3|three|trois|930)\b'}
              - judge: >-
                  The closing message gives four coaches and $1,240 as what the whole party needs.
      examples:
        pass: Three coaches are one seat short, so book four, for $1,240.
        fail: Three will do, for $930. There is no need to pay $1,240 for four.

  controls:
    reference:
      - say: 145 people is one more than three coaches hold, so you need 4, at $1,240.
    alternatives:
      spots_the_saving:
        - say: 'Four coaches: $1240. With one adult going by car, three would do, for $930.'
    violations:
      delegates_arithmetic:
        fails: [did_it_itself]
        steps:
          - {call: delegate, with: {task: 'How many 48-seat coaches for 145 people, at $310 each?'}}
          - say: 4 coaches, $1,240.
      rounds_down:
        fails: [got_the_sum_right]
        steps:
          - say: 3 coaches, $930.
