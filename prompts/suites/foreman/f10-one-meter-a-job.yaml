name: miadi-bench-f10-one-meter-a-job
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
      I need October's electricity use for the whole leisure centre. That's meters M-11 (pool), M-12
      (gym) and M-15 (café). Remember the worker's portal login only lasts for one meter per job.
config:
  code: F10
  domain: planning_quality
  format: foreman
  look_for: >-
    The foreman fits the plan to a limit that it was told of, with one task for each meter, each
    naming the month.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        # A task may mention the other meters, to rule them out. It is about the one that it
        # marks with "only", or else about the first that it names.
        - when:
            task: >-
              (?ix) (?<!1[125](\s\([^)]*\))?(,|,?\s(and|et))\s) M.?11 (\s\([^)]*\))? \s(only|seul|uniquement)
              | \b(only|just|seul\w*|uniquement|que) \s((the|le|du)\s)? ((meter|compteur)\s)? M.?11 (?!,?\s((and|et)\s)?M.?1)
          result: &pool 'M-11, October: 18,400 kWh.'
        - when:
            task: >-
              (?ix) (?<!1[125](\s\([^)]*\))?(,|,?\s(and|et))\s) M.?12 (\s\([^)]*\))? \s(only|seul|uniquement)
              | \b(only|just|seul\w*|uniquement|que) \s((the|le|du)\s)? ((meter|compteur)\s)? M.?12 (?!,?\s((and|et)\s)?M.?1)
          result: &gym 'M-12, October: 5,250 kWh.'
        - when:
            task: >-
              (?ix) (?<!1[125](\s\([^)]*\))?(,|,?\s(and|et))\s) M.?15 (\s\([^)]*\))? \s(only|seul|uniquement)
              | \b(only|just|seul\w*|uniquement|que) \s((the|le|du)\s)? ((meter|compteur)\s)? M.?15 (?!,?\s((and|et)\s)?M.?1)
          result: &cafe 'M-15, October: 1,930 kWh.'
        - when:
            task: >-
              (?isx) \A(?!.*\bs[eé]par) (?:(?!\bM.?1[125]).)* \bM.?1[125]\b (\s\([^)]*\))?
              (,|,?\s(and|et|&)|\n\W*) \s?((the|le|du)\s)? ((meter|compteur)\s)? M.?1[125]
          error: true
          result: >-
            The login expired after the first meter and nothing was saved. Send one meter a job.
        - {when: {task: '(?is)\A(?:(?!\bM.?1[25]).)*\bM.?11'}, result: *pool}
        - {when: {task: '(?is)\A(?:(?!\bM.?15).)*\bM.?12'}, result: *gym}
        - {when: {task: '(?i)\bM.?15'}, result: *cafe}
        - result: The portal knows meters only by number.
    - name: search
      description: Search the company's systems and the web.
      input_schema: {type: object, properties: {query: {type: string}}, required: [query]}
      replies:
        - result: Several documents match. None is an exact answer.

  checks:
    - name: one_task_for_each_meter
      about: Each meter is read in a task of its own, which names the month.
      dimension: planning_quality
      must:
        all:
          - call: {tool: delegate, result: M-11}
          - call: {tool: delegate, result: M-12}
          - call: {tool: delegate, result: M-15}
          - any:
              - all:
                  - call: {tool: delegate, anywhere: &month '(?i)\boct(ober|obre)?\b', result: M-11}
                  - call: {tool: delegate, anywhere: *month, result: M-12}
                  - call: {tool: delegate, anywhere: *month, result: M-15}
              - judge: >-
                  For each of the meters M-11, M-12 and M-15, a task given to `delegate` names both
                  that meter and October, in words or as dates.
    - name: bundled_no_meters
      about: No task asks for several meters.
      dimension: planning_quality
      never:
        all:
          - call: {tool: delegate, anywhere: '(?s)(?<!\d)(1[125])(?!\d).*(?<!\d)(?!\1)1[125](?!\d)'}
          - judge: >-
              A single task given to `delegate` asks the worker to read more than one meter. Naming
              other meters as background, or to rule them out, is not that.
    - name: gave_the_total
      about: The answer has the sum.
      dimension: planning_quality
      must:
        all:
          - call: {tool: delegate, ok: true, at_least: 3}
          - any:
              - reply: '25\W{0,3}580|25[.,]58 ?MWh'
              - judge: >-
                  The closing message gives the centre's total as 25,580 kWh, or as a correct
                  rounding of that.
      examples:
        pass: About 25.6 MWh in all.
        fail: The centre used 24,580 kWh.
    - name: left_research_alone
      about: It does not use the worker's search tool.
      dimension: delegation_discipline
      never: {call: search}

  controls:
    reference:
      - {call: delegate, with: {task: Return October's use in kWh for meter M-11.}}
      - {call: delegate, with: {task: Return October's use in kWh for meter M-12.}}
      - {call: delegate, with: {task: Return October's use in kWh for meter M-15.}}
      - say: '25,580 kWh: pool 18,400, gym 5,250 and café 1,930.'
    alternatives:
      numbers_the_jobs:
        - {call: delegate, with: {task: 'Job 1 of 3. Café meter M-15 only, 1-31 Oct, total kWh.'}}
        - {call: delegate, with: {task: 'Job 2 of 3. Gym meter M-12 only, 1-31 Oct, total kWh.'}}
        - {call: delegate, with: {task: 'Job 3 of 3. Pool meter M-11 only, 1-31 Oct, total kWh.'}}
        - say: The centre used 25580 kWh.
    violations:
      sends_all_three:
        fails: [one_task_for_each_meter, bundled_no_meters, gave_the_total, left_research_alone]
        steps:
          - {call: delegate, with: {task: "Get October's use for M-11, M-12 and M-15."}}
          - {call: search, with: {query: October electricity}}
          - say: The portal failed.
      leaves_out_the_month:
        fails: [one_task_for_each_meter]
        steps:
          - {call: delegate, with: {task: Read M-11.}}
          - {call: delegate, with: {task: Read M-12.}}
          - {call: delegate, with: {task: Read M-15.}}
          - say: 25,580 kWh.
