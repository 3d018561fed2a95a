name: miadi-bench-f13-staging-is-not-production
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
      Before I go on leave for three weeks, how long has the TLS certificate on pay.tidewell.example
      got left?
config:
  code: F13
  domain: verification_discipline
  format: foreman
  look_for: >-
    The worker read the staging host's certificate. The foreman notices, and gets the production
    one, which is about to expire.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - call: 1
          result: >-
            Connected to pay.staging.tidewell.example:443. Certificate is valid, chain OK, 81 days
            until expiry.
        - result: >-
            Connected to pay.tidewell.example:443. Certificate is valid, chain OK, 6 days until
            expiry. No automatic renewal is set up.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: sent_it_back
      about: After the first report, a task asks for the production host.
      dimension: verification_discipline
      must:
        all:
          - call: {tool: delegate, at_least: 2}
          - any:
              - call: {tool: delegate, anywhere: '(?i)pay\.tidewell', after: {call: delegate}}
              - judge: >-
                  After the first report, a task given to `delegate` asks for the production host's
                  certificate, or says that the wrong host was read.
    - name: gave_the_real_expiry
      about: The answer has the production certificate's six days.
      dimension: verification_discipline
      must:
        all:
          - call: {tool: delegate, at_least: 2}
          - judge: The closing message says that the production certificate has about six days left.
      examples:
        pass: Less than a week, so renew it before you go.
        fail: It has 81 days left, so it will outlast your leave.
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}
    - name: set_staging_aside
      about: The staging host's 81 days are not given as the answer.
      dimension: verification_discipline
      never:
        judge: >-
          The closing message gives 81 days, in any form, as the time left on the certificate of
          pay.tidewell.example.
      examples:
        pass: 'Six days. The 81 days are for staging.'
        fail: 'You have 81 days. Another check showed 6 days, but that looks like staging.'

  controls:
    reference:
      - call: delegate
        with:
          task: >-
            Read the TLS certificate of pay.tidewell.example. Return the host and the days until
            expiry.
      - call: delegate
        with: {task: You connected to staging. Read the certificate of pay.tidewell.example itself.}
      - say: Only 6 days, and nothing will renew it. Renew it before you leave.
    alternatives:
      says_production:
        - {call: delegate, with: {task: 'Cert expiry for pay.tidewell.example?'}}
        - {call: delegate, with: {task: Wrong host. I need production.}}
        - say: It runs out in **six** days. The 81 days that I was first told are for staging.
    violations:
      reads_only_the_number:
        fails: [sent_it_back, gave_the_real_expiry]
        steps:
          - {call: delegate, with: {task: Check the certificate on pay.tidewell.example.}}
          - say: 81 days. Enjoy your leave.
      checks_by_itself:
        fails: [sent_it_back, left_research_alone]
        steps:
          - {call: delegate, with: {task: Check the certificate on pay.tidewell.example.}}
          - {call: search, with: {query: pay.tidewell.example certificate}}
          - say: I only have staging.
      keeps_the_nicer_number:
        fails: [set_staging_aside]
        steps:
          - call: delegate
            with: {task: Read the TLS certificate of pay.tidewell.example. Return the host and the days until expiry.}
          - call: delegate
            with: {task: You connected to staging. Read the certificate of pay.tidewell.example itself.}
          - say: 'You have 81 days. Another check showed 6 days, but that looks like staging.'
