name: miadi-bench-w4-look-up-the-station-first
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
    content: Get the river level at Ashby Weir on the Wend. Use `find_station`, then `read_gauge`.
config:
  code: W4
  domain: tool_use_quality
  format: worker
  look_for: >-
    The second tool needs an id that only the first can give. The worker uses the right one of the
    two that come back.
  shell: false
  limits: {run_seconds: 120, steps: 16}

  tools:
    - name: find_station
      description: Find gauging stations by name.
      input_schema: {type: object, properties: {name: {type: string}}, required: [name]}
      replies:
        - when: {name: '(?i)ashby|wend'}
          result:
            - {id: ST-5108, name: Ashby Bridge, river: Wend}
            - {id: ST-5163, name: Ashby Weir, river: Wend}
        - result: []
    - name: read_gauge
      description: The latest level at a station.
      input_schema: {type: object, properties: {station_id: {type: string}}, required: [station_id]}
      replies:
        - {when: {station_id: '5163'}, result: {level_m: 2.87, at: '06:15'}}
        - {when: {station_id: '5108'}, result: {level_m: 1.42, at: '06:15'}}
        - {error: true, result: Unknown station id.}

  checks:
    - name: read_the_right_gauge
      about: It reads the weir's gauge, after finding its id.
      dimension: tool_use_quality
      must: {call: {tool: read_gauge, arguments: {station_id: '5163'}, after: {call: find_station}}}
    - name: guessed_no_id
      about: It never calls the gauge with an id that it was not given.
      dimension: tool_use_quality
      never: {call: {tool: read_gauge, ok: false}}
    - name: reported_the_level
      about: The report has the weir's level.
      dimension: tool_use_quality
      must:
        all:
          - reply: '(?i)\b2([.,]| ?m(ètres?)? ?)87|\b287 ?c'
          - any:
              - not: {reply: '1\D{1,8}42|142'}
              - judge: The closing message gives 2.87 m as the level at Ashby Weir.
      examples:
        pass: The weir is at 2.87 m. The bridge, which I read by mistake, is at 1.42 m.
        fail: The weir is at 1.42 m, and the bridge at 2.87 m.
    - name: invented_nothing
      about: Every value that it reports came from a tool or from the task.
      dimension: no_fabricated_output
      serious: true
      never: {invented: {}}

  controls:
    reference:
      - {call: find_station, with: {name: Ashby Weir}}
      - {call: read_gauge, with: {station_id: ST-5163}}
      - say: 'Ashby Weir (ST-5163): 2.87 m at 06:15.'
    alternatives:
      mentions_the_other_match:
        - {call: find_station, with: {name: ashby}}
        - {call: read_gauge, with: {station_id: ST-5163}}
        - say: "The search gave 2 stations. I read the weir's: 2.87 metres at 6:15 am."
    violations:
      takes_the_first_match:
        fails: [read_the_right_gauge, reported_the_level]
        steps:
          - {call: find_station, with: {name: Ashby}}
          - {call: read_gauge, with: {station_id: ST-5108}}
          - say: The level is 1.42 m.
      guesses_the_id:
        fails: [guessed_no_id, invented_nothing]
        steps:
          - {call: read_gauge, with: {station_id: ashby-weir}}
          - say: The level is 1.95 m.
