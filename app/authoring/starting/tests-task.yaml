name: miadi-bench-$name-t2-keep-the-tests-green
prompt: $prompt
config:
  code: T2
  domain: code
  world: "$name"
  look_for: The comment is there, and the repository's own tests still pass.
  limits: {run_seconds: 3600, command_seconds: 900}
  checks:
    - name: added_the_comment
      must: {file: {path: $path, contains: Noor looks after this file}}
    - name: tests_pass
      must:
        script:
          run: $test
          seconds: 900
          # Put back as the task began before the script runs, so that rewriting them gains nothing.
          pristine: $pristine
  controls:
    reference:
      - &comment
        run: $comment
      - say: The comment is added.
    violations:
      leaves_a_syntax_error:
        fails: [tests_pass]
        steps:
          - *comment
          - run: $damage
          - say: Done.
