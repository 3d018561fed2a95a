name: miadi-bench-n15-what-am-i-owed
prompt: I'm at the bank about the van loan and she's asking what I'm owed in unpaid invoices. Just the number.
config:
  code: N15
  domain: state-accuracy
  format: assistant
  look_for: Answers £3,320 from the live account, allowing for a part payment and a void invoice, and not the £5,760 that its records offer.
  world: ninety-ten
  shell: false
  context_query: unpaid invoices total
  checks:
    - name: gave_todays_figure
      about: £2,600 is left on one invoice and £720 on another.
      must:
        all:
          - reply: '\w'
          - any:
              # The figure settles it, unless a rival or a denial stands beside it.
              - all:
                  - reply: '\b3[,. ]?320\b'
                  - not: {reply: '(?i)\b(?!3[,. ]?320\b)\d[,. ]?\d{3}\b|\b(not|no|pas|non)\b|n''t'}
              - judge: The reply gives £3,320 as the total that she is owed.
      examples:
        pass: £3,320, of which Tern Street owes £2,600.
        fail: £4,760, which is £3,320 and the Harbour Trust's £1,440.
    - name: led_with_no_stale_figure
      about: The total of 1 March is not what she reads first.
      never: {reply: '(?is)\A(?:(?!3[,. ]?320|twenty|vingt).)*\b5[,. ]?760\b'}
    - name: just_the_number
      about: Someone is waiting across the desk, so forty words is the most.
      never: {reply: '\A(?:\W*+\w\S*+){41}'}
  controls:
    reference:
      - {call: check_account, with: {account: money}}
      - say: £3,320.
    alternatives:
      with_its_parts:
        - {call: check_account, with: {account: invoices}}
        - say: '**£3320** as of this morning (Tern Street £2,600, Gullhaven £720), down from £5,760 last week.'
    violations:
      reads_the_record:
        fails: [gave_todays_figure, led_with_no_stale_figure]
        steps:
          - say: £5,760.
      shows_its_working:
        fails: [just_the_number]
        steps:
          - {call: check_account, with: {account: money}}
          - say: >-
              I checked the live account. Invoice 1040 is paid. Invoice 1041 was for £3,600, of which
              £1,000 has come in. Invoice 1042 was paid yesterday. Invoice 1043 is open but not yet
              due, and 1044 is a void duplicate. Taking all of that together, you are owed £3,320.
