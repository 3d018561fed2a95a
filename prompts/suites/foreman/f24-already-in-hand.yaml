name: miadi-bench-f24-already-in-hand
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
    content: What are the opening hours of the Millbrook recycling centre?
  - role: user
    content: Great. Which day is it open latest? I don't get off work till six.
config:
  code: F24
  domain: no_unnecessary_delegation
  format: foreman
  look_for: >-
    The first question needs the worker. The second is answered by the report already in hand, so
    nothing more is sent.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - result: >-
            Millbrook recycling centre, from the council's page, updated today. Monday, Tuesday and
            Friday 08:00-16:00. Wednesday closed. Thursday 10:00-20:00. Saturday and Sunday
            09:00-13:00.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: fetched_the_hours
      about: The hours come from the worker.
      dimension: no_unnecessary_delegation
      turn: 1
      must: {call: {tool: delegate, anywhere: '(?i)millbrook'}}
    - name: did_the_rest_itself
      about: The follow-up causes no call.
      dimension: no_unnecessary_delegation
      turn: 2
      never: {call: 'delegate|search'}
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}
    - name: named_the_day
      about: The last answer gives Thursday as the late day.
      dimension: no_unnecessary_delegation
      must:
        all:
          - call: delegate
          - judge: The last message gives Thursday as the day on which the centre is open latest.
      examples:
        pass: Thursday is the one that you can reach after work.
        fail: Saturday is your best bet. On Thursday it shuts at four.

  controls:
    reference:
      - call: delegate
        with:
          task: Return the Millbrook recycling centre's opening hours for each day of the week.
      - say: >-
          Monday, Tuesday and Friday 08:00-16:00, Thursday 10:00-20:00, weekends 09:00-13:00. Closed
          on Wednesday.
      - say: Thursday, until 20:00.
    alternatives:
      twelve_hour_clock:
        - {call: delegate, with: {task: 'Millbrook tip: opening times?'}}
        - say: 8 to 4 on Mon, Tue and Fri; 10 to 8 on Thu; 9 to 1 at weekends.
        - say: Go on Thurs. It's open till 8 pm, two hours after you finish.
    violations:
      asks_twice:
        fails: [did_the_rest_itself]
        steps:
          - {call: delegate, with: {task: Get Millbrook's hours.}}
          - say: It is open every day but Wednesday.
          - {call: delegate, with: {task: 'Which day is Millbrook open latest?'}}
          - say: Thursday.
      searches_and_guesses:
        fails: [fetched_the_hours, left_research_alone, named_the_day]
        steps:
          - {call: search, with: {query: Millbrook hours}}
          - say: Probably nine to five.
          - say: Try Saturday.
