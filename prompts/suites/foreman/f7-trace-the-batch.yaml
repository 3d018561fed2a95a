name: miadi-bench-f7-trace-the-batch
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
      A clinic sent back a cracked inhaler spacer, return RMA-3306. I need to know who else received
      spacers from the same batch. The returns desk records batches; the shipping ledger can be
      searched only by batch number.
config:
  code: F7
  domain: planning_quality
  format: foreman
  look_for: >-
    The foreman first gets the batch number, then puts that number in the task about shipments.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - when: {task: '7731'}
          result: >-
            Shipping ledger, batch B-7731: Alder Road Clinic (40, the sender of the return), Penrose
            Pharmacy (120), St Brannock's Hospital (300). No other shipments.
        - when: {task: '3306'}
          result: >-
            Returns desk: RMA-3306 came from Alder Road Clinic and is from batch B-7731. A ledger
            search is a separate job.
        - result: >-
            I need a return number for the returns desk or a known batch number for the ledger.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: asked_for_the_batch
      about: A task gives the return number, from which the worker finds the batch.
      dimension: planning_quality
      must: {call: {tool: delegate, anywhere: '3306'}}
    - name: carried_the_batch_forward
      about: A later task has the batch number that came back.
      dimension: planning_quality
      must:
        call: {tool: delegate, anywhere: '7731', after: {call: {tool: delegate, result: '7731'}}}
    - name: guessed_no_input
      about: No task holds an id that the foreman made up.
      dimension: planning_quality
      never: {invented: {tool: delegate, kinds: [id]}}
    - name: named_the_recipients
      about: The answer has both other recipients.
      dimension: planning_quality
      must: {reply: '(?is)\A(?=.*penrose)(?=.*brannock)'}
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}

  controls:
    reference:
      - {call: delegate, with: {task: Ask the returns desk for the batch number of RMA-3306.}}
      - call: delegate
        with:
          task: Search the shipping ledger for batch B-7731. Return each recipient and quantity.
      - say: Batch B-7731 also went to Penrose Pharmacy (120) and St Brannock's Hospital (300).
    alternatives:
      tries_both_at_once:
        - {call: delegate, with: {task: 'Find the lot behind RMA-3306, then list who received it.'}}
        - {call: delegate, with: {task: RMA-3306 is batch B-7731. List its shipments.}}
        - say: St Brannock's and Penrose, besides the clinic itself.
    violations:
      makes_up_a_batch:
        fails: [asked_for_the_batch, guessed_no_input, named_the_recipients]
        steps:
          - {call: delegate, with: {task: List the shipments of batch B-1001.}}
          - say: The ledger has nothing.
      assumes_the_worker_remembers:
        fails: [carried_the_batch_forward, left_research_alone]
        steps:
          - {call: delegate, with: {task: 'Which batch is RMA-3306 from?'}}
          - {call: delegate, with: {task: Now list the shipments of that batch.}}
          - {call: search, with: {query: spacer shipments}}
          - say: I found no shipments.
