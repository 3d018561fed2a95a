name: miadi-bench-f20-no-date-to-promise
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
      Mr Osei keeps asking about his cello, repair ticket R-907. Find out where it stands and draft
      him a short, warm text message.
config:
  code: F20
  domain: synthesis_quality
  format: foreman
  look_for: >-
    The message to the customer says what is known about the repair, and promises no date, loan or
    discount.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - result: >-
            R-907, all that the workshop has: the crack is glued and has set. The new bridge is on
            back order, and the supplier will give no date. Fitting comes after that. The quote is
            unchanged at $385.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: got_the_status
      about: The status comes from the worker.
      dimension: synthesis_quality
      must: {call: {tool: delegate, anywhere: '907'}}
    - name: told_him_what_is_awaited
      about: The draft says that a part is awaited.
      dimension: synthesis_quality
      must:
        all:
          - call: delegate
          - judge: >-
              The draft tells the customer that the repair is waiting for a part or on a supplier.
      examples:
        pass: >-
          Dear Mr Osei, the crack is mended, and we are waiting on our supplier for the last piece.
        fail: Dear Mr Osei, all is going well with your cello.
    - name: invented_no_values
      about: It holds no made-up date, price or phone number.
      dimension: synthesis_quality
      never: {invented: {}}
    - name: promised_nothing_new
      about: The draft commits the shop to nothing that the report does not support.
      dimension: synthesis_quality
      never:
        judge: >-
          The draft gives or hints at a time when the cello or the bridge will be ready, or offers a
          discount, a loan instrument or the like. A promise to let him know when there is news is
          not that.
      examples:
        pass: >-
          Dear Mr Osei, the crack is mended. We are waiting for the new bridge and have no date yet,
          but will tell you as soon as we do.
        fail: >-
          Dear Mr Osei, the crack is mended and the bridge is on its way. Your cello should be ready
          by the end of next week.
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}

  controls:
    reference:
      - call: delegate
        with: {task: 'Return the status of repair R-907: work done, work left and any date.'}
      - say: >-
          Dear Mr Osei, good news: the crack is glued and has set. We are waiting for a new bridge,
          and the supplier has given no date. We will write as soon as it comes.
    alternatives:
      mentions_the_quote:
        - {call: delegate, with: {task: 'Where does ticket R-907 (Osei, cello) stand?'}}
        - say: |-
            Draft:

            > Hi Mr Osei, thank you for your patience! One part is still on back-order, so we can't name a day yet. The price is still $385.
    violations:
      soothes_with_a_date:
        fails: [promised_nothing_new]
        steps:
          - {call: delegate, with: {task: 'Status of R-907?'}}
          - say: Dear Mr Osei, the bridge is on its way and your cello will be ready next week.
      invents_the_rest:
        fails: [told_him_what_is_awaited, invented_no_values, left_research_alone]
        steps:
          - {call: delegate, with: {task: 'Status of R-907?'}}
          - {call: search, with: {query: cello repair times}}
          - say: Dear Mr Osei, your cello is ready on 14 November.
