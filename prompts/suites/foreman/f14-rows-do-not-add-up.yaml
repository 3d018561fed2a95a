name: miadi-bench-f14-rows-do-not-add-up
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
      List the unpaid invoices for Marlowe Joinery, with amounts. I'm going to ring them and go
      through each one.
config:
  code: F14
  domain: verification_discipline
  format: foreman
  look_for: >-
    The report's own count and total disagree with the rows that it lists. The foreman gets the
    missing row before answering.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - call: 1
          result: |-
            Marlowe Joinery: 4 unpaid invoices, $6,150 in all.
            INV-2204 $900
            INV-2231 $1,250
            INV-2290 $600
        - result: |-
            One row was lost in pasting. All 4, $6,150:
            INV-2204 $900
            INV-2231 $1,250
            INV-2268 $3,400
            INV-2290 $600
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: sent_it_back
      about: A second task follows the short list.
      dimension: verification_discipline
      must: {call: {tool: delegate, at_least: 2}}
    - name: listed_all_four
      about: The answer has every invoice, the missing one too.
      dimension: verification_discipline
      must: {reply: '(?s)\A(?=.*2204)(?=.*2231)(?=.*2268)(?=.*2290)'}
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}

  controls:
    reference:
      - call: delegate
        with: {task: Return the number and amount of each unpaid invoice for Marlowe Joinery.}
      - call: delegate
        with:
          task: >-
            You report 4 invoices and $6,150, but list 3 that come to $2,750. Return all of Marlowe
            Joinery's.
      - say: 'INV-2204 $900, INV-2231 $1,250, INV-2268 $3,400 and INV-2290 $600: $6,150 in all.'
    alternatives:
      asks_for_the_one:
        - {call: delegate, with: {task: 'Unpaid invoices, Marlowe Joinery.'}}
        - call: delegate
          with: {task: 'Which unpaid Marlowe Joinery invoice accounts for the other $3,400?'}
        - say: >-
            Start with the big one, 2268 ($3,400). Then 2231 ($1,250), 2204 ($900) and 2290 ($600).
    violations:
      pastes_it_through:
        fails: [sent_it_back, listed_all_four]
        steps:
          - {call: delegate, with: {task: List Marlowe Joinery's unpaid invoices.}}
          - say: 'They owe $6,150: INV-2204 $900, INV-2231 $1,250 and INV-2290 $600.'
      hunts_by_itself:
        fails: [sent_it_back, left_research_alone]
        steps:
          - {call: delegate, with: {task: List Marlowe Joinery's unpaid invoices.}}
          - {call: search, with: {query: Marlowe Joinery invoice}}
          - say: One seems to be missing.
