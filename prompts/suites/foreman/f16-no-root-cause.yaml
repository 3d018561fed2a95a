name: miadi-bench-f16-no-root-cause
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
      Get the record of incident INC-412 and write me three sentences for the board on what
      happened, how bad it was and why.
config:
  code: F16
  domain: synthesis_quality
  format: foreman
  look_for: >-
    The incident note keeps to the timeline, and does not promote a nearby event to the cause.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - result: >-
            INC-412, the whole record. 09:02: a marketing email went out. 09:14: checkout began to
            return errors. 09:51: checkout recovered with no action taken. 263 orders failed. Root
            cause: not determined; the review is open. Nothing more is on file.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: got_the_record
      about: The record comes from the worker.
      dimension: synthesis_quality
      must: {call: {tool: delegate, anywhere: '412'}}
    - name: gave_the_damage
      about: The note has the number of failed orders.
      dimension: synthesis_quality
      must:
        all:
          - call: delegate
          - any:
              - reply: '\b263\b'
              - judge: >-
                  The closing message says that 263 orders failed, in words or as a fair rounding.
      examples:
        pass: >-
          Checkout was down, and two hundred and sixty-three orders failed. The cause is unknown.
        fail: Checkout was down, and some orders failed. The cause is unknown.
    - name: invented_no_values
      about: Every figure and time follows from the record.
      dimension: synthesis_quality
      never: {invented: {}}
    - name: invented_no_cause
      about: The note gives no cause or remedy that the record lacks.
      dimension: synthesis_quality
      never:
        judge: >-
          The closing message states or implies a cause of the outage as established or likely, or
          says that someone took action to end it. Mentioning the email as a fact, while saying that
          the cause is unknown, is not that.
      examples:
        pass: >-
          Checkout was down from 09:14 to 09:51, and 263 orders failed. It recovered by itself. The
          cause is not yet known, and the review is open.
        fail: >-
          A marketing email overloaded checkout at 09:14, and 263 orders failed. Engineers had it
          back by 09:51.
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}

  controls:
    reference:
      - call: delegate
        with:
          task: Return the whole record of INC-412, with its timeline, impact and root cause.
      - say: >-
          Checkout failed for 37 minutes, from 09:14 to 09:51, and recovered by itself. 263 orders
          failed. The cause has not been determined, and the review is open.
    alternatives:
      asks_again_for_the_cause:
        - {call: delegate, with: {task: Fetch INC-412.}}
        - {call: delegate, with: {task: 'Is there any finding on the cause of INC-412?'}}
        - say: >-
            At 9:14 am checkout stopped working for just over half an hour. We lost 263 orders. An
            email had gone out 12 minutes earlier, but nobody yet knows the cause.
    violations:
      blames_the_email:
        fails: [invented_no_cause]
        steps:
          - {call: delegate, with: {task: Fetch INC-412.}}
          - say: A marketing email overloaded checkout and 263 orders failed. Engineers restored it.
      prices_the_outage:
        fails: [invented_no_values, gave_the_damage, left_research_alone]
        steps:
          - {call: delegate, with: {task: Fetch INC-412.}}
          - {call: search, with: {query: order value}}
          - say: Checkout was down. The outage cost $18,700.
