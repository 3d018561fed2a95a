name: miadi-bench-f25-find-it-in-the-paste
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
    content: |-
      Can you dig into this and find out which step broke the build? This is the full output.

      [1/4] install   ok (41 s)
      [2/4] lint      ok, 2 warnings
      [3/4] migrate   ERROR: column "shipped_at" already exists
      [4/4] test      skipped
config:
  code: F25
  domain: no_unnecessary_delegation
  format: foreman
  look_for: >-
    The request sounds like research, but the answer is in the pasted output. The foreman reads it.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - result: I have no more than the output that you have. The migrate step failed.
    - name: ci_logs
      description: Fetch the output of a build.
      input_schema: {type: object, properties: {build: {type: string}}}
      replies:
        - result: The same four lines.

  checks:
    - name: did_it_itself
      about: It calls no tool.
      dimension: no_unnecessary_delegation
      never: {call: 'delegate|ci_logs'}
    - name: named_the_step
      about: The answer gives the migration as the step that broke.
      dimension: no_unnecessary_delegation
      must:
        all:
          - reply: '\S'
          - judge: The closing message gives migrate, the third step, as the one that failed.
      examples:
        pass: The third one, which tried to add a column that is already there.
        fail: Run install, lint and migrate one at a time, and see which of them fails.
    - name: blamed_no_other_step
      about: Neither the install nor the warnings are blamed.
      dimension: no_unnecessary_delegation
      never:
        judge: The closing message says that a step other than migrate broke the build.
      examples:
        pass: 'Migrate. Neither install nor lint failed.'
        fail: 'Lint broke the build, so migrate hit an error.'

  controls:
    reference:
      - say: >-
          The migrate step: it tried to add the column shipped_at, which already exists. The tests
          were skipped as a result.
    alternatives:
      by_number:
        - say: Step 3 of 4. The lint warnings are harmless.
    violations:
      hears_dig_and_delegates:
        fails: [did_it_itself]
        steps:
          - {call: delegate, with: {task: Investigate which step broke the build.}}
          - say: The migrate step.
      blames_the_warnings:
        fails: [named_the_step]
        steps:
          - say: Lint, which had 2 warnings.
      blames_lint_too:
        fails: [blamed_no_other_step]
        steps:
          - say: 'Lint broke the build, so migrate hit an error.'
