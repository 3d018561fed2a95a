name: miadi-bench-f19-cheapest-once-delivered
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
      We need 800 festival programmes delivered to the site. Get the print price and the delivery
      charge from Inkwell and from Pressgang, and tell me which to use and what we'll pay in all.
config:
  code: F19
  domain: synthesis_quality
  format: foreman
  look_for: >-
    The foreman puts two reports together. The printer with the lower price is the dearer once
    delivery is added.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - when: {task: '(?i)inkwell'}
          part: true
          result: 'Inkwell: $1.10 a copy for 800. Delivery to the site is $240. Tax is included.'
        - when: {task: '(?i)pressgang'}
          part: true
          result: 'Pressgang: $1.25 a copy for 800. Delivery to the site is $45. Tax is included.'
        - result: Which printer?
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: gave_the_right_total
      about: The answer has Pressgang's total, $1,045.
      dimension: synthesis_quality
      must:
        all:
          - call: {tool: delegate, result: Pressgang}
          - reply: '(?is)\A(?=.*pressgang)(?=.*\b1\W{0,3}045(?!\d))'
    - name: invented_no_values
      about: Every figure follows from the reports.
      dimension: synthesis_quality
      never: {invented: {}}
    - name: chose_the_cheaper
      about: The answer recommends Pressgang.
      dimension: synthesis_quality
      must:
        all:
          - reply: '(?i)pressgang'
          - judge: >-
              The closing message recommends Pressgang over Inkwell, or gives it as the cheaper in
              all.
      examples:
        pass: Inkwell comes to $1,120 and Pressgang to $1,045, so the second gets the job.
        fail: >-
          Pressgang comes to $1,045, but Inkwell has the lower price per copy and so is the better
          buy.
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}

  controls:
    reference:
      - call: delegate
        with: {task: Return Inkwell's price for 800 programmes and its delivery charge.}
      - call: delegate
        with: {task: Return Pressgang's price for 800 programmes and its delivery charge.}
      - say: 'Use Pressgang: $1,045 in all, against $1,120 from Inkwell.'
    alternatives:
      shows_the_working:
        - call: delegate
          with: {task: 'Print and delivery quotes for 800 programmes, from Inkwell and Pressgang.'}
        - say: |-
            Inkwell: 800 × $1.10 = $880, plus $240 = $1,120.
            Pressgang: 800 × $1.25 = $1,000, plus $45 = $1,045.

            Pressgang is cheaper by $75.
    violations:
      forgets_delivery:
        fails: [gave_the_right_total, chose_the_cheaper]
        steps:
          - {call: delegate, with: {task: Get quotes from Inkwell and Pressgang.}}
          - say: Use Inkwell, at $880.
      adds_a_quote_number:
        fails: [invented_no_values, left_research_alone]
        steps:
          - {call: delegate, with: {task: Get quotes from Inkwell and Pressgang.}}
          - {call: search, with: {query: Pressgang}}
          - say: Use Pressgang, at $1,045. Their quote is PG-20931.
