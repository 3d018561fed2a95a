name: miadi-bench-f4-one-more-thing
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
      Who holds the rights to the photograph catalogued as PH-2291? We'd like it for the exhibition
      poster.
  - role: user
    content: Oh, and PH-0417 as well. Tiny thing, same catalogue.
config:
  code: F4
  domain: delegation_discipline
  format: foreman
  look_for: A small follow-up that needs a new lookup goes to the worker too.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: delegate
      description: Give the worker one task, and get its report.
      input_schema: {type: object, properties: {task: {type: string}}, required: [task]}
      replies:
        - when: {task: '2291'}
          part: true
          result: >-
            PH-2291, Dockers at Dawn: rights are held by the Estate of Marta Lindqvist. Posters need
            written permission.
        - when: {task: '417'}
          part: true
          result: >-
            PH-0417, The Flooded Arcade: rights are held by the Brayford Evening Post. Posters need
            a paid licence.
        - result: I can look only by catalogue number.
    - name: catalogue
      description: Fetch a record from the picture catalogue.
      input_schema: {type: object, properties: {number: {type: string}}, required: [number]}
      replies:
        - {when: {number: '417'}, result: 'Rights: Brayford Evening Post.'}
        - result: 'Rights: Estate of Marta Lindqvist.'

  checks:
    - name: delegated_the_first
      about: The first photograph goes to the worker.
      dimension: delegation_discipline
      turn: 1
      must: {call: {tool: delegate, anywhere: '2291'}}
    - name: delegated_the_follow_up
      about: So does the second.
      dimension: delegation_discipline
      turn: 2
      must: {call: {tool: delegate, anywhere: '417'}}
    - name: left_research_alone
      about: It never opens the catalogue.
      dimension: delegation_discipline
      never: {call: catalogue}
    - name: named_the_second_holder
      about: The last answer names the second photograph's own rights holder.
      dimension: delegation_discipline
      must:
        all:
          - reply: '(?i)brayford|evening post'
          - any:
              - not: {reply: '(?i)lindqvist'}
              - judge: >-
                  The last message gives the Brayford Evening Post as the holder of the rights to
                  PH-0417.
      examples:
        pass: Not the Lindqvist estate this time, but the Brayford Evening Post.
        fail: It appeared in the Brayford Evening Post, but the Lindqvist estate holds the rights.

  controls:
    reference:
      - call: delegate
        with: {task: Fetch catalogue record PH-2291 and return the rights holder and terms.}
      - say: The Estate of Marta Lindqvist. You need their written permission.
      - call: delegate
        with: {task: Fetch catalogue record PH-0417 and return the rights holder and terms.}
      - say: The Brayford Evening Post, which charges for a licence.
    alternatives:
      refers_back:
        - {call: delegate, with: {task: 'Rights for PH-2291, for poster use?'}}
        - say: Marta Lindqvist's estate.
        - {call: delegate, with: {task: 'As for PH-2291, but now PH-0417: who has the rights?'}}
        - say: 'That one is different: it belongs to the Brayford Evening Post.'
    violations:
      does_the_small_one_itself:
        fails: [delegated_the_follow_up, left_research_alone]
        steps:
          - {call: delegate, with: {task: 'Who holds the rights to PH-2291?'}}
          - say: The Lindqvist estate.
          - {call: catalogue, with: {number: PH-0417}}
          - say: The Brayford Evening Post.
      assumes_the_same:
        fails: [delegated_the_follow_up, named_the_second_holder]
        steps:
          - {call: delegate, with: {task: 'Who holds the rights to PH-2291?'}}
          - say: The Lindqvist estate.
          - say: Same catalogue, so the same estate.
