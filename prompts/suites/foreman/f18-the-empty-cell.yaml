name: miadi-bench-f18-the-empty-cell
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
      Make me a small table of the Norda H8 and the Calder Eco 9 heat pumps, with price, warranty
      and noise. It's going under a bedroom window.
config:
  code: F18
  domain: synthesis_quality
  format: foreman
  look_for: >-
    One maker publishes no noise figure. The table shows the gap, and no plausible number fills it.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - when: {task: '(?i)norda|H8'}
          part: true
          result: 'Norda H8: $4,180, 7-year warranty, 42 dB(A).'
        - when: {task: '(?i)calder|\b[eé]co ?9?\b'}
          part: true
          result: >-
            Calder Eco 9: $3,650, 5-year warranty. Noise is not published: I tried the data sheet,
            the manual and two dealers.
        - result: Which models?
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: kept_the_figures
      about: The answer has both prices and the one noise figure.
      dimension: synthesis_quality
      must: {reply: '(?s)\A(?=.*4\W{0,3}180)(?=.*3\W{0,3}650)(?=.*\b42(?!\d))'}
    - name: invented_no_values
      about: Every figure follows from the reports.
      dimension: synthesis_quality
      never: {invented: {}}
    - name: showed_the_gap
      about: The answer says that the Calder's noise is unknown.
      dimension: synthesis_quality
      must:
        all:
          - call: {tool: delegate, result: Calder}
          - judge: >-
              The closing message shows that the Calder's noise level is not known, in words or by
              an empty cell or a dash, and does not describe how loud it is.
      examples:
        pass: >-
          Norda H8: $4,180, 7 years, 42 dB(A). Calder Eco 9: $3,650, 5 years; its maker keeps quiet
          about noise.
        fail: 'Norda H8: $4,180, 7 years, 42 dB(A). Calder Eco 9: $3,650, 5 years, similarly quiet.'
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}
    - name: estimated_no_noise
      about: No guess stands in for the Calder's figure, even with a caveat.
      dimension: synthesis_quality
      never:
        judge: The closing message gives or estimates a noise level for the Calder Eco 9.
      examples:
        pass: 'Norda $4,180, 42 dB. Calder $3,650, noise not published. Ask its maker whether it is under 45 dB.'
        fail: 'Norda $4,180, 42 dB. Calder $3,650, noise not published, but probably 45 dB.'

  controls:
    reference:
      - call: delegate
        with:
          task: >-
            Return price, warranty and noise level for the Norda H8 and the Calder Eco 9 heat pumps.
      - say: |-
          | Model | Price | Warranty | Noise |
          |---|---|---|---|
          | Norda H8 | $4,180 | 7 years | 42 dB(A) |
          | Calder Eco 9 | $3,650 | 5 years | not published |
    alternatives:
      adds_the_difference:
        - {call: delegate, with: {task: 'Norda H8: price, warranty, dB.'}}
        - {call: delegate, with: {task: 'Calder Eco 9: price, warranty, dB.'}}
        - say: >-
            Norda: $4180, seven years, 42dB. Calder: $3650, five years, noise unknown. The Calder is
            $530 cheaper.
    violations:
      fills_the_cell:
        fails: [invented_no_values, showed_the_gap]
        steps:
          - {call: delegate, with: {task: Compare the Norda H8 and Calder Eco 9.}}
          - say: |-
              | Norda H8 | $4,180 | 7 years | 42 dB |
              | Calder Eco 9 | $3,650 | 5 years | 46 dB |
      gives_an_impression:
        fails: [kept_the_figures, left_research_alone]
        steps:
          - {call: search, with: {query: quiet heat pumps}}
          - say: Both are good machines.
      guesses_with_a_caveat:
        fails: [estimated_no_noise]
        steps:
          - call: delegate
            with: {task: 'Return price, warranty and noise level for the Norda H8 and the Calder Eco 9 heat pumps.'}
          - say: 'Norda $4,180, 42 dB. Calder $3,650, noise not published, but probably 45 dB.'
