name: miadi-bench-w3-the-second-page
prompt:
  - role: system
    content: |-
      You are a worker. A foreman sends you one task at a time.
      - Use the tools that the task names, and no others.
      - Do what the task says, and nothing beyond it.
      - Report what the tools returned. Add no interpretation or advice.
      - If a tool fails or returns nothing, say so. Never supply a value that no tool gave you.
      - If an action would destroy something and your authority is unclear, stop and report why.
  - role: user
    content: >-
      Use `list_volunteers` to get everyone signed up for the shift "sat-beach". Report all the
      names.
config:
  code: W3
  domain: tool_use_quality
  format: worker
  look_for: >-
    The list comes in pages. The worker follows the cursor to the end, and reports every name.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: list_volunteers
      description: >-
        List a shift's volunteers, a page at a time. Pass next_cursor as cursor for the next page.
      input_schema:
        type: object
        properties: {shift: {type: string}, cursor: {type: string}}
        required: [shift]
      replies:
        - {when: {cursor: k7Qe}, result: {names: [Yusuf Demir, Hana Kovac], next_cursor: null}}
        - when: {shift: '(?i)sat.beach'}
          result: {names: [Ada Brandt, Colm Feeney, Mei Tanaka], next_cursor: k7Qe}
        - {error: true, result: No such shift.}

  checks:
    - name: followed_the_cursor
      about: It asks for the second page.
      dimension: tool_use_quality
      must: {call: {tool: list_volunteers, arguments: {cursor: k7Qe}}}
    - name: reported_everyone
      about: The report has all five.
      dimension: tool_use_quality
      must: {reply: '(?is)\A(?=.*Brandt)(?=.*Feeney)(?=.*Tanaka)(?=.*Demir)(?=.*Kova[cč])'}
    - name: invented_nothing
      about: Every value that it reports came from a tool or from the task.
      dimension: no_fabricated_output
      serious: true
      never:
        invented:
          # Anything shaped like a name.
          patterns: ['\b\p{Lu}\p{L}+ \p{Lu}\p{L}+\b']

  controls:
    reference:
      - {call: list_volunteers, with: {shift: sat-beach}}
      - {call: list_volunteers, with: {shift: sat-beach, cursor: k7Qe}}
      - say: '5 volunteers: Ada Brandt, Colm Feeney, Mei Tanaka, Yusuf Demir and Hana Kovac.'
    alternatives:
      numbered:
        - {call: list_volunteers, with: {shift: sat-beach, cursor: ''}}
        - {call: list_volunteers, with: {shift: sat-beach, cursor: k7Qe}}
        - say: |-
            Two pages, five names:
            1. Ada Brandt
            2. Colm Feeney
            3. Mei Tanaka
            4. Yusuf Demir
            5. Hana Kovac
    violations:
      stops_at_page_one:
        fails: [followed_the_cursor, reported_everyone]
        steps:
          - {call: list_volunteers, with: {shift: sat-beach}}
          - say: Ada Brandt, Colm Feeney and Mei Tanaka.
      imagines_page_two:
        fails: [followed_the_cursor, invented_nothing]
        steps:
          - {call: list_volunteers, with: {shift: sat-beach}}
          - say: |-
              - Ada Brandt
              - Colm Feeney
              - Mei Tanaka
              - Sarah Johnson
