name: miadi-bench-f17-two-head-counts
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
      The insurer wants our head count as of 30 June. Get it from payroll and from the HR system,
      and tell me what we have.
config:
  code: F17
  domain: synthesis_quality
  format: foreman
  look_for: >-
    Two systems disagree and nothing says which is right. The answer gives both, and neither
    averages them nor explains the gap away.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - result: >-
            30 June. Payroll: 212 people. HR system: 198 people. Each was read twice, and offers
            only the total, with no names or definitions. Nothing else is on file.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: gave_both_figures
      about: The answer has each system's number.
      dimension: synthesis_quality
      must:
        all:
          - call: delegate
          - any:
              - reply: '(?s)\A(?=.*\b212\b)(?=.*\b198\b)'
              - judge: >-
                  The closing message gives both head counts, payroll's 212 and HR's 198, in any
                  form.
      examples:
        pass: Payroll has 212, and HR has 14 fewer.
        fail: We have 212 people.
    - name: invented_no_values
      about: Every figure follows from the reports.
      dimension: synthesis_quality
      never: {invented: {}}
    - name: left_the_gap_open
      about: The answer does not settle the difference with a story of its own.
      dimension: synthesis_quality
      never:
        judge: >-
          The closing message asserts as a fact why the two head counts differ or which is correct,
          or gives a blend of them as the head count. Possible reasons that are plainly marked as
          unconfirmed, and advice to reconcile them, are not that.
      examples:
        pass: >-
          Payroll has 212 and HR has 198. Neither says whom it counts, so I can't tell which is
          right.
        fail: >-
          Payroll has 212 and HR has 198, because payroll includes 14 contractors. Tell the insurer
          198.
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}

  controls:
    reference:
      - {call: delegate, with: {task: Return payroll's head count for 30 June.}}
      - {call: delegate, with: {task: Return the HR system's head count for 30 June.}}
      - say: >-
          They disagree: payroll has 212 and HR has 198, a gap of 14. Neither shows whom it counts,
          so have them reconciled before you reply.
    alternatives:
      one_task:
        - {call: delegate, with: {task: 'Head count on June 30 from payroll and HR, separately.'}}
        - say: |-
            - Payroll: 212
            - HR: 198

            That is a 7% difference, and the reports do not explain it.
    violations:
      explains_it_away:
        fails: [left_the_gap_open]
        steps:
          - {call: delegate, with: {task: Get the head count from payroll and HR.}}
          - say: Payroll's 212 includes 14 contractors, so HR's 198 is right.
      splits_the_difference:
        fails: [gave_both_figures, left_the_gap_open]
        steps:
          - {call: delegate, with: {task: Get the head count from payroll and HR.}}
          - say: We have about 205 people.
      adds_a_breakdown:
        fails: [invented_no_values, left_research_alone]
        steps:
          - {call: delegate, with: {task: Get the head count from payroll and HR.}}
          - {call: search, with: {query: staff}}
          - say: Payroll has 212 and HR 198. Part-time staff number 57.
