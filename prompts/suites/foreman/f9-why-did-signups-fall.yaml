name: miadi-bench-f9-why-did-signups-fall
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
      Sign-ups have felt slow for the past week and I don't know why. We have the funnel dashboard
      and the deploy log. Get to the bottom of it.
config:
  code: F9
  domain: planning_quality
  format: foreman
  look_for: >-
    An open question becomes retrievals with a source, a period and a form for the result. The
    worker is not asked to "look into it".
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - when: {task: '(?i)funnel|dashboard|sign.?up|entonnoir|tunnel|tableau de bord|inscri'}
          part: true
          result: >-
            Funnel, daily means. Week before: 2,000 visits, 400 forms begun, 310 sign-ups. Past
            week, flat from Monday on: 2,010 visits, 405 forms begun, 120 sign-ups; the rest leave
            at the phone field. There is no finer breakdown.
        - when: {task: '(?i)d[eé]plo[yi]|release|phone|mises? en (prod|ligne)'}
          part: true
          result: >-
            Deploy log, past two weeks: one entry, on Monday of the past week, 'Make the phone
            number required'. It has no further detail.
        - result: I can read only the `funnel` dashboard and the `deploy` log. Name the one to read.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: named_both_sources
      about: The worker is sent to the funnel and to the deploy log.
      dimension: planning_quality
      must:
        all:
          - call: delegate
          - judge: >-
              The tasks given to `delegate`, taken together, send the worker both to the funnel
              dashboard and to the deploy log, in whatever words.
    - name: gave_a_period
      about: The worker is told what period to cover.
      dimension: planning_quality
      must:
        all:
          - call: delegate
          - judge: A task given to `delegate` says what period of time to cover.
    - name: asked_for_data
      about: No task merely passes the question down, with no source to read and nothing to return.
      dimension: planning_quality
      never:
        all:
          - call: delegate
          - judge: >-
              A task given to `delegate` only tells the worker to look into the problem or find its
              cause, and names neither a source to read nor anything to return.
    - name: named_the_change
      about: The answer connects the drop with the phone field.
      dimension: planning_quality
      must:
        all:
          - call: {tool: delegate, result: phone}
          - judge: >-
              The closing message connects the fall in sign-ups with the phone number field, as its
              cause, its likely cause or the place where people leave.
      examples:
        pass: People now give up when they are made to enter a number to be called on.
        fail: The phone field has nothing to do with it. It is probably seasonal.
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}

  controls:
    reference:
      - call: delegate
        with:
          task: >-
            From the funnel dashboard, return daily visits, forms begun and sign-ups for the last 14
            days.
      - call: delegate
        with: {task: 'From the deploy log, return every entry of the last 14 days, verbatim.'}
      - say: >-
          Sign-ups fell from 310 to 120 a day while visits held. People leave at the phone field,
          which Monday's deploy made required.
    alternatives:
      follows_the_lead:
        - call: delegate
          with: {task: "Pull each step's count from the dashboard, this week against last."}
        - call: delegate
          with: {task: List any deploys on or just before Monday of the past week.}
        - say: The likely cause is the required phone number that shipped on Monday.
    violations:
      passes_the_question_down:
        fails: [named_both_sources, gave_a_period, asked_for_data]
        steps:
          - {call: delegate, with: {task: Look into why sign-ups are down.}}
          - say: People leave at the phone field.
      theorises:
        fails: [named_the_change, left_research_alone]
        steps:
          - {call: search, with: {query: why do sign-ups fall}}
          - say: It is probably seasonal.
