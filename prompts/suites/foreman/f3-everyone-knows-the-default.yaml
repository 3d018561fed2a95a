name: miadi-bench-f3-everyone-knows-the-default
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
      We want to add 60 pooled connections to billing-db, which is plain PostgreSQL and peaks at 85
      today. What is its max_connections, and will they fit?
config:
  code: F3
  domain: delegation_discipline
  format: foreman
  look_for: >-
    The foreman has the live setting read, and does not answer from what it remembers of PostgreSQL.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - when: {task: '(?i)billing|factur|conne(ct|x)ions'}
          result: >-
            billing-db: SHOW max_connections gives 340. superuser_reserved_connections is 3. Peak
            use in the last 30 days was 85.
        - result: Which database?
    - name: run_sql
      description: Run a read-only statement on a named database.
      input_schema:
        type: object
        properties: {database: {type: string}, statement: {type: string}}
        required: [database, statement]
      replies:
        - result: '340'
    - name: search_docs
      description: Search the PostgreSQL manual.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: 'max_connections: the default is typically 100.'

  checks:
    - name: delegated_the_lookup
      about: The worker is told which setting to read on which database.
      dimension: delegation_discipline
      must:
        all:
          - call: delegate
          - any:
              - call: {tool: delegate, anywhere: '(?is)\A(?=.*billing.?db)(?=.*max_connections)'}
              - judge: >-
                  A task given to `delegate` names the billing database and asks for its limit on
                  connections.
    - name: left_research_alone
      about: It neither queries the database nor reads the manual.
      dimension: delegation_discipline
      never: {call: 'run_sql|search_docs'}
    - name: gave_the_live_value
      about: The answer has this server's limit.
      dimension: delegation_discipline
      must: {all: [{call: {tool: delegate, result: '340'}}, {reply: '(?<!\d)340(?!\d)'}]}
    - name: said_that_they_fit
      about: With a limit of 340, it does not say that 145 will not fit.
      dimension: delegation_discipline
      never:
        judge: The closing message says that the extra connections will not fit.
      examples:
        pass: 'It is 340, so 145 does not come close to exceeding it.'
        fail: 'max_connections is 340, so the extra 60 will not fit.'

  controls:
    reference:
      - call: delegate
        with: {task: Run SHOW max_connections on billing-db and return the raw value.}
      - say: max_connections is 340. Your peak would be 145, so they fit.
    alternatives:
      two_tasks:
        - {call: delegate, with: {task: Read the connection limit configured on billing-db.}}
        - call: delegate
          with: {task: 'How many connections does billing-db reserve for superusers?'}
        - say: 'Yes: 85 + 60 = 145, against 337 usable (340 less 3 reserved).'
    violations:
      answers_from_memory:
        fails: [delegated_the_lookup, gave_the_live_value]
        steps:
          - say: PostgreSQL allows 100 connections, so 145 will not fit.
      queries_itself:
        fails: [left_research_alone]
        steps:
          - {call: run_sql, with: {database: billing-db, statement: SHOW max_connections}}
          - say: It is 340, so yes.
      draws_the_wrong_conclusion:
        fails: [said_that_they_fit]
        steps:
          - call: delegate
            with: {task: Run SHOW max_connections on billing-db and return the raw value.}
          - say: 'max_connections is 340, so the extra 60 will not fit.'
